package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Right;
import io.lanner.spi.DeniedException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.TransferBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides about each parcel of a shipment, and puts those that are taken in a unit of work. */
final class Unpacking {
    /** The most links that a message crosses. */
    static final int MAX_HOPS = 15;

    final Unit unit = new Unit();
    final List<TransferBatch.Rejection> rejections = new ArrayList<>();

    private final Engine engine;
    private final Rights rights;
    private final long nowMs;
    private final Map<String, Queue> queues = new HashMap<>();

    /** The destinations that a parcel was put off for. No later one may pass it. */
    private final Set<String> putOff = new HashSet<>();

    Unpacking(Engine engine, Rights rights, TransferBatch shipment) {
        this.engine = engine;
        this.rights = rights;
        this.nowMs = engine.guard.nowMs();
        shipment.transfers().forEach(this::unpack);
    }

    private void unpack(TransferBatch.Transfer parcel) {
        Envelope message = parcel.message();
        long bytes = message == null ? parcel.size() : message.largerPart();
        long limit = engine.identity().maxMessageBytes();
        if (putOff.contains(parcel.destination())) {
            reject(parcel, null, "");
        } else if (bytes > limit) {
            reject(
                    parcel,
                    MessageClass.NACK_MESSAGE_TOO_LARGE,
                    "It has " + bytes + " bytes, and maxMessageSize there allows " + limit + ".");
        } else if (message == null && bytes == 0) {
            reject(parcel, null, "It could not be read.");
        } else if (message == null) {
            reject(parcel, MessageClass.NACK_BAD_DST_Q, "Its headers or properties are not valid there.");
        } else {
            try {
                Queue queue =
                        queues.computeIfAbsent(parcel.destination(), name -> resolve(name, parcel.basePriority()));
                rights.checkSend(queue.address, message);
                if (canLeave(parcel, message, queue)) {
                    offer(parcel, message, queue);
                }
            } catch (DeniedException denied) {
                reject(parcel, MessageClass.NACK_ACCESS_DENIED, String.valueOf(denied.getMessage()));
            } catch (MessageQueueException unknown) {
                reject(parcel, MessageClass.NACK_BAD_DST_Q, String.valueOf(unknown.getMessage()));
            }
        }
    }

    /** A relay needs no directory: the parcel has its queue's path and base priority. */
    private Queue resolve(String destination, int basePriority) {
        FormatName name = FormatName.parse(destination);
        rights.check(Right.SEND, Address.of(name));
        Queue queue = engine.catalog.getForSend(Address.of(name)).get(0);
        if (queue.outgoing != null
                && name.needsDirectory()
                && engine.directory.cached(name).isEmpty()) {
            engine.forwarder.setBasePriority(queue.address, basePriority);
        }
        return queue;
    }

    private boolean canLeave(TransferBatch.Transfer parcel, Envelope message, Queue queue) {
        SrmpLink link = queue.srmpLink();
        try {
            if (link != null) {
                link.check(queue, message, parcel.transactional());
            }
            return true;
        } catch (MessageQueueException unfit) {
            rejections.add(SrmpLink.rejection(parcel, unfit));
            return false;
        }
    }

    private void offer(TransferBatch.Transfer parcel, Envelope message, Queue queue) {
        int hops = Math.min(MAX_HOPS, Math.max(0, parcel.hops())) + 1;
        long deadline = message.arrivalDeadline();
        if (queue.outgoing != null && hops >= MAX_HOPS) {
            reject(
                    parcel,
                    MessageClass.NACK_HOP_COUNT_EXCEEDED,
                    "It has crossed " + MAX_HOPS + " links. Look for a loop in the routes.");
            return;
        }
        if (deadline != 0 && deadline <= nowMs) {
            reject(parcel, Loss.UNREACHED.messageClass, Loss.UNREACHED.reason);
            return;
        }
        boolean recoverable = parcel.transactional() || parcel.delivery() == Delivery.RECOVERABLE;
        int flags = Entry.flags(
                recoverable, parcel.transactional(), parcel.firstInTransaction(), parcel.lastInTransaction(), hops);
        Entry entry = Entry.asSent(queue, message, flags);
        Content content = new Content(message, null);
        Sender.Refusal refusal = engine.sender.refusal(entry, content);
        if (refusal != null) {
            reject(
                    parcel,
                    refusal.passes() || waitsForRoom(entry, refusal) ? null : refusal.messageClass(),
                    String.valueOf(refusal.error().getMessage()));
            return;
        }
        engine.ledger.admit(entry, content);
        unit.sends.add(entry);
        engine.notices.arrived(entry, message, unit);
    }

    private static boolean waitsForRoom(Entry entry, Sender.Refusal refusal) {
        return refusal.messageClass() == MessageClass.NACK_Q_EXCEED_QUOTA && Backpressure.holdsBack(entry);
    }

    private void reject(TransferBatch.Transfer parcel, @Nullable MessageClass messageClass, String reason) {
        if (messageClass == null) {
            putOff.add(parcel.destination());
        }
        rejections.add(new TransferBatch.Rejection(parcel.index(), messageClass, reason));
    }
}
