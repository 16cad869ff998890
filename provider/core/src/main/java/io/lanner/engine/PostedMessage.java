package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.transfer.Post;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides about one new message from SRMP. Where MSMQ would answer "taken" and discard a durable one, it becomes a dead letter. */
final class PostedMessage {
    private final Engine engine;
    private final Queue queue;
    private final Post post;
    private final Headers headers;
    private final Envelope message;
    private final Entry entry;
    private final Content content;

    /** Takes over the post's decoded head, and adds the mark to it. */
    PostedMessage(Engine engine, Queue queue, Post post, Headers posted, Optional<StreamMark> mark) {
        this.engine = engine;
        this.queue = queue;
        this.post = post;
        mark.ifPresent(present -> present.putIn(posted.properties()));
        boolean dropsReplyTo = leadsIn(posted.replyTo());
        this.headers = dropsReplyTo ? posted.withReplyTo(null) : posted;
        this.message = dropsReplyTo || mark.isPresent()
                ? Envelope.of(headers, post.message().body())
                : post.message();
        boolean transactional = post.place() != null;
        int flags = Entry.flags(
                transactional || post.delivery() == Delivery.RECOVERABLE,
                transactional,
                transactional && post.firstInTransaction(),
                transactional && post.lastInTransaction(),
                1);
        this.entry = Entry.asSent(queue, message, flags | Entry.POSTED);
        this.content = new Content(message, null);
    }

    Post.Answer judge() {
        if (!engine.memory.allowsSize(message)) {
            return new Post.Answer(Post.Verdict.REFUSED, "It is over this queue manager's maxMessageSize.");
        }
        if (!queue.takes(entry.is(Entry.TRANSACTIONAL))) {
            return new Post.Answer(
                    Post.Verdict.REFUSED, "Queue '" + queue.address + "' is " + queue.settings.kind + ".");
        }
        Optional<Address> closedToIt = notices().filter(this::isClosed).findAny();
        if (closedToIt.isPresent()) {
            return Posts.closed(closedToIt.get());
        }
        MessageQueueException overQuota =
                waitsForRoom() ? engine.quotas.refusal(entry) : engine.quotas.managerRefusal(entry);
        MessageQueueException full = overQuota != null ? overQuota : engine.memory.refusal(entry, content);
        return full == null
                ? Post.Answer.TAKEN
                : new Post.Answer(Post.Verdict.PUT_OFF, String.valueOf(full.getMessage()));
    }

    /** Returns the unit of work that takes it. Its time to reach the queue no longer counts, as it has. */
    Unit admit() {
        Unit unit = new Unit();
        MessageQueueException overQuota = engine.quotas.queueRefusal(entry);
        if (overQuota != null) {
            discard(MessageClass.NACK_Q_EXCEED_QUOTA, String.valueOf(overQuota.getMessage()), unit);
        } else if (isDeadOnArrival()) {
            engine.notices.arrived(entry, message, unit);
            discard(Loss.EXPIRED.messageClass, "Its time to be received ran out on its way.", unit);
        } else {
            engine.ledger.admit(entry, content);
            unit.sends.add(entry);
            engine.notices.arrived(entry, message, unit);
        }
        return unit;
    }

    /** An express one is left to its queue, which drops it or moves it to its {@code expiryQueue}. */
    private boolean isDeadOnArrival() {
        return entry.is(Entry.RECOVERABLE) && entry.expiration != 0 && entry.expiration <= engine.guard.nowMs();
    }

    /** Its sender cannot take back a message that is in transit, so one that is out of time ends its wait here. */
    private boolean waitsForRoom() {
        long deadline = message.arrivalDeadline();
        return Backpressure.holdsBack(entry) && (deadline == 0 || deadline > engine.guard.nowMs());
    }

    private void discard(MessageClass messageClass, String reason, Unit unit) {
        engine.notices.undeliverable(entry, message, messageClass, reason, unit);
        engine.forwarder.warnOfRefusal(queue, reason);
    }

    /** Returns the queues that its receipts would go to. Naming one is a way of sending to it. */
    private Stream<Address> notices() {
        Stream<Address> ofStream =
                Optional.ofNullable(post.place()).map(Post.Place::receiptsTo).map(Address::of).stream();
        return Stream.concat(ofStream, MsmqProperties.noticeQueues(headers.properties()));
    }

    /** So is naming one for replies. That name is dropped, since Windows would discard a message that was refused for it. */
    private boolean leadsIn(@Nullable Address replyTo) {
        return replyTo != null && replyTo.elements().stream().anyMatch(this::isClosed);
    }

    private boolean isClosed(Address named) {
        try {
            return engine.catalog.isHere(named)
                    && engine.catalog.findOpenToSrmp(named).isEmpty();
        } catch (MessageQueueException onlyWindowsHasIt) {
            return false;
        }
    }
}
