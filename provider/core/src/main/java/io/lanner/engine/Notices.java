package io.lanner.engine;

import io.lanner.api.Acknowledge;
import io.lanner.api.DeadLetter;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import io.lanner.spi.BodyType;
import io.lanner.spi.Envelope;
import io.lanner.spi.Headers;
import io.lanner.spi.MessageId;
import io.lanner.spi.MsmqProperties;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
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
    private final MessageId.Source messageIds = new MessageId.Source();
    private long dropped;
    private long nextWarningMs;

    Notices(Engine engine) {
        this.engine = engine;
    }

    static boolean asksAboutLoss(Entry entry) {
        return entry.asks(Acknowledge.NEG_RECEIVE.flag() | MsmqProperties.ASKS_DEAD_LETTER);
    }

    static boolean followsReceipt(Entry entry) {
        return entry.queue.settings.journal || entry.asks(Acknowledge.POS_RECEIVE.flag());
    }

    void sent(List<Entry> entries, Content content, Unit unit) {
        entries.forEach(entry -> acknowledge(entry, content.message, MessageClass.ACK_REACH_QUEUE, unit));
        if (!entries.isEmpty() && entries.get(0).asks(MsmqProperties.ASKS_SOURCE_JOURNAL)) {
            keepCopy(entries.get(0), content, engine.catalog.get(Address.SOURCE_JOURNAL), engine.quotas::refusal, unit);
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

    void lost(Entry entry, Loss loss, Unit unit) {
        try {
            Envelope message = engine.storage.load(entry).message;
            acknowledge(entry, message, loss.messageClass, unit);
            if (entry.asks(MsmqProperties.ASKS_DEAD_LETTER)) {
                deadLetter(entry, message, loss.messageClass, loss.reason, unit);
            }
        } catch (MessageQueueException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "A message leaves queue " + entry.queue.address + " without its notices. "
                            + unreadable.getMessage());
        }
    }

    /** Adds a dead letter, which no quota refuses, and returns its queue. */
    Queue deadLetter(Entry entry, Envelope message, MessageClass messageClass, String reason, Unit unit) {
        Address system = entry.is(Entry.TRANSACTIONAL) ? Address.TRANSACTIONAL_DEAD_LETTERS : Address.DEAD_LETTERS;
        Queue target = entry.queue
                .settings
                .properties
                .deadLetterQueue()
                .flatMap(name -> engine.catalog.find(Address.queue(name)))
                .orElseGet(() -> engine.catalog.get(system));
        Entry dead = Entry.of(target, message, (entry.flags & COPIED_FLAGS) | Entry.DEAD);
        engine.ledger.admit(
                dead,
                new Content(
                        message, new DeadLetter(entry.queue.address.name(), messageClass, reason, entry.deliveries)));
        unit.sends.add(dead);
        return target;
    }

    /** Adds an acknowledgment if the message asks for that class. As in MSMQ, one with nowhere to go is dropped. */
    void acknowledge(Entry entry, Envelope message, MessageClass messageClass, Unit unit) {
        if (!entry.asks(messageClass.askedForBy().flag())) {
            return;
        }
        Headers original = message.headers();
        Address address = MsmqProperties.adminQueue(original.properties()).orElseThrow();
        Queue admin = engine.catalog.find(address).orElse(null);
        if (admin == null || admin.keepsOrder() || admin.isReadOnly() || admin.isSubqueue()) {
            warnOfDrop("'" + address + "' does not exist or takes no sends outside a transaction.");
            return;
        }
        Envelope acknowledgment = acknowledgment(original, message, entry.queue, messageClass, address);
        Content content = new Content(acknowledgment, null);
        Entry notice = Entry.of(admin, acknowledgment, entry.flags & Entry.RECOVERABLE);
        // The manager's quota is not asked: the acknowledgment may be telling of that very quota.
        MessageQueueException overQuota = engine.quotas.queueRefusal(notice);
        MessageQueueException full = overQuota != null ? overQuota : engine.memory.refusal(notice, content);
        if (full != null) {
            warnOfDrop(String.valueOf(full.getMessage()));
            return;
        }
        engine.ledger.admit(notice, content);
        unit.sends.add(notice);
    }

    /** A negative acknowledgment carries the body and the application's properties, so the message can be sent again. */
    private Envelope acknowledgment(
            Headers original, Envelope message, Queue about, MessageClass messageClass, Address admin) {
        boolean negative = messageClass.isNegative();
        Map<String, @Nullable Object> properties = original.properties();
        properties
                .keySet()
                .removeIf(name -> !name.equals(MsmqProperties.LABEL)
                        && !name.equals(MsmqProperties.APP_SPECIFIC)
                        && (!negative || name.startsWith(MsmqProperties.PREFIX)));
        properties.put(MsmqProperties.CLASS, messageClass.code());
        // Of a name with several elements, the one that this is about.
        Address destination = about.address.isTopic() ? original.destination() : about.parent.address;
        long nowMs = engine.guard.nowMs();
        Headers headers = new Headers(
                messageIds.next(),
                original.priority(),
                0,
                nowMs,
                nowMs,
                negative ? original.bodyType() : BodyType.NONE,
                admin,
                destination,
                original.id().toString(),
                original.type(),
                properties);
        return Envelope.of(headers, negative ? message.body() : new byte[0]);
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
        engine.ledger.admit(copy, content);
        unit.sends.add(copy);
    }

    private void warnOfDrop(String why) {
        dropped++;
        if (engine.guard.nowMs() >= nextWarningMs) {
            nextWarningMs = engine.guard.nowMs() + WARNING_INTERVAL_MS;
            LOG.log(Level.WARNING, "An acknowledgment or a journal copy was dropped (" + dropped + " so far). " + why);
        }
    }
}
