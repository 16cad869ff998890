package io.lanner.engine;

import io.lanner.api.QueueInfo;
import io.lanner.spi.export.Item;

/** Describes what has been read from records as the items of an export, and their parts. */
final class Items {
    private static final int REQUESTS_MASK = 0xFF;

    private Items() {}

    static Item.Terms termsOf(Entry entry) {
        int requests = (entry.flags >>> Entry.REQUESTS_SHIFT) & REQUESTS_MASK;
        return new Item.Terms(entry.priority, entry.expiration, entry.dueMs, requests, entry.group != 0, entry.keptMs);
    }

    static Item.History historyOf(Entry entry) {
        return new Item.History(
                entry.is(Entry.TRANSACTIONAL),
                entry.is(Entry.FIRST_IN_TRANSACTION),
                entry.is(Entry.LAST_IN_TRANSACTION),
                entry.is(Entry.POSTED),
                entry.hops(),
                entry.deliveries,
                entry.strikes);
    }

    static Item.Home homeOf(Queue queue) {
        Queue parent = queue.parent;
        Subscription subscription = parent.subscription;
        return subscription == null
                ? new Item.Home(parent.address.name(), null, queue.suffix, parent.deleted ? parent.id : 0)
                : new Item.Home(subscription.key().name(), subscription.key().clientId(), queue.suffix, 0);
    }

    static Item of(long recordId, Queue queue) {
        return new Item.Destination(
                recordId,
                queue.address,
                queue.settings.properties,
                queue.number,
                queue.createdMs,
                queue.modifiedMs,
                queue.provisional,
                queue.unicodeName);
    }

    static Item of(Topic topic) {
        return new Item.Destination(
                topic.id, topic.address, topic.settings.properties, 0, 0, 0, false, topic.unicodeName);
    }

    static Item of(Arrivals.Answer answer) {
        return new Item.Answer(answer.sender(), answer.stream(), answer.number(), answer.rejections());
    }

    static Item of(QueueInfo entry) {
        return new Item.Listing(
                entry.name(),
                entry.formatName(),
                entry.properties(),
                entry.created().toEpochMilli(),
                entry.modified().toEpochMilli());
    }

    static Item of(SeenIds.Seen seen) {
        return new Item.PostedId(seen.queue(), seen.id());
    }

    static Item of(IncomingStreams.Progress progress) {
        return new Item.PostedStream(progress.queue(), progress.last());
    }
}
