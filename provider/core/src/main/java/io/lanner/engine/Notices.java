package io.lanner.engine;

import io.lanner.api.Acknowledge;
import io.lanner.api.DeadLetter;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import io.lanner.support.Throttle;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the messages that other messages give rise to: acknowledgments, journal copies and dead letters. Each goes
 * into the unit of work that causes it, so it exists exactly if that happened.
 */
final class Notices {
    private static final Logger LOG = System.getLogger(Notices.class.getName());
    private static final long WARNING_INTERVAL_MS = 60_000;

    /** What a copy keeps. It asks for nothing more, and does not expire. */
    private static final int COPIED_FLAGS =
            Entry.RECOVERABLE | Entry.TRANSACTIONAL | Entry.FIRST_IN_TRANSACTION | Entry.LAST_IN_TRANSACTION;

    private final Engine engine;
    private final Acknowledgments acknowledgments;
    private final Throttle warnings = new Throttle(WARNING_INTERVAL_MS);
    private final Throttle expiryWarnings = new Throttle(WARNING_INTERVAL_MS);
    private long dropped;

    Notices(Engine engine) {
        this.engine = engine;
        this.acknowledgments = new Acknowledgments(engine);
    }

    static boolean followsLoss(Entry entry, Loss loss) {
        return entry.asks(loss.messageClass.askedForBy().flag() | MsmqProperties.ASKS_FINAL_RECEIPT)
                || expiredAfterFailing(entry, loss)
                || becomesDeadLetter(entry, failedOnItsWay(entry, loss))
                || goesToExpiryQueue(entry, loss);
    }

    static boolean followsReceipt(Entry entry) {
        return entry.queue.settings.journal
                || entry.asks(Acknowledge.POS_RECEIVE.flag() | MsmqProperties.ASKS_FINAL_RECEIPT);
    }

    void sent(List<Entry> entries, Content content, Unit unit) {

        entries.forEach(entry -> arrived(entry, content.message, unit));
        entries.stream()
                .filter(entry -> entry.queue.outgoing == null)
                .findFirst()
                .ifPresent(entry -> keepInSourceJournal(entry, unit));
    }

    void arrived(Entry entry, Envelope message, Unit unit) {
        if (entry.queue.outgoing == null) {
            acknowledge(entry, message, MessageClass.ACK_REACH_QUEUE, unit);
        }
    }

    /** Hears that the next hop has taken a message. */
    void handedOn(Entry entry, Unit unit) {
        try {
            if (entry.hops() == 0) {
                keepInSourceJournal(entry, unit);
            }
        } catch (MessageQueueException unreadable) {
            warnOfDrop(String.valueOf(unreadable.getMessage()));
        }
    }

    /** Hears that the next hop has refused a message. If that cannot be read, this fails and adds nothing. */
    void undeliverable(Entry entry, MessageClass messageClass, String reason, Unit unit) {
        undeliverable(entry, engine.storage.load(entry).message, messageClass, reason, unit);
    }

    void undeliverable(Entry entry, Envelope message, MessageClass messageClass, String reason, Unit unit) {
        acknowledge(entry, message, messageClass, unit);
        if (becomesDeadLetter(entry, true)) {
            deadLetter(entry, message, messageClass, reason, unit);
        }
    }

    void received(Entry entry, Content content, Unit unit) {
        acknowledge(entry, content.message, MessageClass.ACK_RECEIVE, unit);
        if (entry.queue.settings.journal) {
            Content copy = new Content(content.message, content.deadLetter);
            // The manager's quota is not asked: the copy takes the place of the original.
            keepCopy(entry, copy, entry.queue.parent.child(FormatName.JOURNAL), engine.quotas::queueRefusal, unit);
        }
    }

    /** If the message cannot be read for now, this fails and adds nothing. A damaged one goes without. */
    void lost(Entry entry, Loss loss, Unit unit) {
        try {
            Envelope message = engine.storage.load(entry).message;
            acknowledge(entry, message, loss.messageClass, unit);
            if (expiredAfterFailing(entry, loss)) {
                String reason = "Its time to be received ran out after " + entry.strikes
                        + (entry.strikes == 1 ? " failed delivery." : " failed deliveries.");
                Queue target = deadLetter(entry, message, loss.messageClass, reason, unit);
                if (expiryWarnings.passes(engine.guard.steadyMs())) {
                    LOG.log(
                            Level.WARNING,
                            "Moving " + message.headers().id() + " from queue " + entry.queue.address + " to "
                                    + target.address + ". " + reason);
                }
            } else if (becomesDeadLetter(entry, failedOnItsWay(entry, loss))) {
                deadLetter(entry, message, loss.messageClass, loss.reason, unit);
            } else if (goesToExpiryQueue(entry, loss)) {
                keep(
                        entry,
                        message,
                        loss.messageClass,
                        loss.reason,
                        entry.queue.settings.properties.expiryQueue(),
                        unit);
            }
        } catch (DamagedRecordException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "A message leaves queue " + entry.queue.address + " without its notices. "
                            + unreadable.getMessage());
        }
    }

    /** Adds a dead letter, and returns its queue. */
    Queue deadLetter(Entry entry, Envelope message, MessageClass messageClass, String reason, Unit unit) {
        return keep(entry, message, messageClass, reason, entry.queue.settings.properties.deadLetterQueue(), unit);
    }

    /**
     * Keeps a message that its queue has given up in another, or in the manager's own if that is missing. No quota refuses it,
     * and it is stored even if it was express: it waits for a person, who may be longer than a restart in coming.
     */
    private Queue keep(
            Entry entry,
            Envelope message,
            MessageClass messageClass,
            String reason,
            Optional<String> where,
            Unit unit) {
        Address system = entry.is(Entry.TRANSACTIONAL) ? Address.TRANSACTIONAL_DEAD_LETTERS : Address.DEAD_LETTERS;
        Queue target = where.flatMap(name -> engine.catalog.findStored(Address.queue(name)))
                .filter(queue -> queue.stored)
                .orElseGet(() -> engine.catalog.get(system));
        DeadLetter letter = new DeadLetter(
                entry.queue.asOrigin(),
                messageClass,
                reason,
                entry.deliveries,
                Optional.of(Instant.ofEpochMilli(engine.guard.nowMs())),
                engine.lastErrors.of(entry));
        Entry dead = Entry.of(target, message, (entry.flags & COPIED_FLAGS) | Entry.DEAD | Entry.RECOVERABLE);
        engine.ledger.derive(dead, new Content(message, letter), unit);
        return target;
    }

    /** Adds an acknowledgment if the message asks for that class, and a final receipt if it has left its queue. */
    void acknowledge(Entry entry, Envelope message, MessageClass messageClass, Unit unit) {
        boolean toPoster = entry.is(Entry.POSTED);
        if (entry.asks(messageClass.askedForBy().flag())) {
            send(acknowledgments.of(entry, message, messageClass), entry.flags & Entry.RECOVERABLE, toPoster, unit);
        }
        if (entry.asks(MsmqProperties.ASKS_FINAL_RECEIPT) && messageClass != MessageClass.ACK_REACH_QUEUE) {
            send(acknowledgments.finalReceipt(message, messageClass), Entry.RECOVERABLE, toPoster, unit);
        }
    }

    /** Adds a stream's receipt. It is express, since the sender asks for another by posting again. */
    void streamReceipt(Address queue, StreamMark last, Unit unit) {
        send(acknowledgments.streamReceipt(queue, last), 0, true, unit);
    }

    /** As in MSMQ, one with nowhere to go is dropped. */
    private void send(Envelope acknowledgment, int flags, boolean toPoster, Unit unit) {
        Address address = acknowledgment.headers().destination();
        Queue admin;
        Content content;
        try {
            if (toPoster) {
                engine.forwarder.checkRoomForReceipt(address);
            }
            admin = engine.catalog.getForSend(address).get(0);
            content = new Content(engine.returnAddresses.forQueue(admin, acknowledgment, false), null);
        } catch (MessageQueueException nowhere) {
            warnOfDrop(String.valueOf(nowhere.getMessage()));
            return;
        }
        if (admin.keepsOrder()) {
            warnOfDrop("'" + address + "' takes no sends outside a transaction.");
            return;
        }
        Entry notice = Entry.of(admin, content.message, flags);
        notice.expiration = content.message.expiration();
        // The manager's quota is not asked: the acknowledgment may be telling of that very quota.
        MessageQueueException overQuota = engine.quotas.queueRefusal(notice);
        MessageQueueException full = overQuota != null ? overQuota : engine.memory.refusal(notice, content);
        if (full != null) {
            warnOfDrop(String.valueOf(full.getMessage()));
            return;
        }
        engine.ledger.derive(notice, content, unit);
    }

    private static boolean failedOnItsWay(Entry entry, Loss loss) {
        return loss == Loss.UNREACHED || (loss == Loss.EXPIRED && entry.is(Entry.POSTED));
    }

    /** A recoverable message that fails on its way must not vanish, whatever its sender asked for. */
    private static boolean becomesDeadLetter(Entry entry, boolean failedOnItsWay) {
        return entry.asks(MsmqProperties.ASKS_DEAD_LETTER) || (failedOnItsWay && entry.is(Entry.RECOVERABLE));
    }

    /** With the usual back-off, a poison message with a short life would otherwise vanish before it ran out of deliveries. */
    private static boolean expiredAfterFailing(Entry entry, Loss loss) {
        return loss == Loss.EXPIRED && entry.strikes > 0 && !entry.isCopy();
    }

    /** A copy expires when its retention ends, and is then meant to go. */
    private static boolean goesToExpiryQueue(Entry entry, Loss loss) {
        return loss == Loss.EXPIRED && entry.queue.settings.keepsExpired && !entry.isCopy();
    }

    private void keepInSourceJournal(Entry entry, Unit unit) {
        if (!entry.asks(MsmqProperties.ASKS_SOURCE_JOURNAL)) {
            return;
        }
        Queue journal = engine.catalog.get(Address.SOURCE_JOURNAL);
        Content content = engine.storage.load(entry);
        if (entry.queue.outgoing == null) {
            keepCopy(entry, content, journal, engine.quotas::refusal, unit);
        } else {
            keepCopy(entry, new Content(content.message, null), journal, engine.quotas::queueRefusal, unit);
        }
    }

    /** Adds a copy to a journal. As in MSMQ, it is left out if the journal is full. */
    private void keepCopy(
            Entry entry,
            Content content,
            Queue journal,
            Function<Entry, @Nullable MessageQueueException> quota,
            Unit unit) {
        Entry copy = Entry.of(journal, content.message, entry.flags & (COPIED_FLAGS | Entry.DEAD));
        MessageQueueException full = quota.apply(copy);
        if (full == null && !copy.is(Entry.STORED)) {
            full = engine.memory.refusal(copy, content);
        }
        if (full != null) {
            warnOfDrop(String.valueOf(full.getMessage()));
            return;
        }
        engine.ledger.derive(copy, content, unit);
    }

    private void warnOfDrop(String why) {
        dropped++;
        if (warnings.passes(engine.guard.steadyMs())) {
            LOG.log(
                    Level.WARNING,
                    "An acknowledgment, a receipt or a journal copy was dropped (" + dropped + " so far). " + why);
        }
    }
}
