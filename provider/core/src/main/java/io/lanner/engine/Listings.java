package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The stored entries of other machines' public queues: the directory's own, or another manager's cache of them. */
final class Listings {
    /** One entry, whose name is its queue's path. */
    static final class Listing {
        final long recordId;
        final QueueInfo queue;

        /** When the directory last confirmed it, or was asked to. */
        long checkedMs;

        Listing(long recordId, QueueInfo queue) {
            this.recordId = recordId;
            this.queue = queue;
        }

        Address path() {
            return new Address(Address.Kind.QUEUE, queue.name());
        }

        Address formatName() {
            return new Address(Address.Kind.QUEUE, queue.formatName());
        }
    }

    private final Engine engine;

    /** Each is there twice: by its path, and by its {@code PUBLIC=} name. */
    private final NameIndex<Listing> listings = new NameIndex<>();

    Listings(Engine engine) {
        this.engine = engine;
    }

    /** Returns a queue's entry, which has its properties and nothing of its state. */
    static QueueInfo entry(
            String path, String formatName, QueueProperties properties, Instant created, Instant modified) {
        return new QueueInfo(
                path,
                formatName,
                properties,
                created,
                modified,
                0,
                0,
                0,
                0,
                List.of(),
                0,
                false,
                new QueueInfo.Departures(0, 0, 0, 0));
    }

    /** Returns the entry of a queue as its machine describes it. */
    static QueueInfo entry(String machine, QueueInfo queue) {
        FormatName name = FormatName.parse(queue.name());
        FormatName guid = FormatName.parse(queue.formatName());
        if (name.form() != FormatName.Form.PATH || !name.needsDirectory() || guid.form() != FormatName.Form.PUBLIC) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because("'" + queue.name() + "' is no public queue.");
        }
        String path = name.location().equals(FormatName.LOCAL) ? machine + "\\" + name.queue() : name.toString();
        return entry(path, guid.toString(), queue.properties(), queue.created(), queue.modified());
    }

    Optional<Listing> find(Address name) {
        return Optional.ofNullable(listings.get(name));
    }

    List<Listing> all() {
        return listings.values().stream().distinct().toList();
    }

    Listing restore(long recordId, QueueInfo entry) {
        Listing listing = new Listing(recordId, entry);
        listings.put(listing.path(), listing, false);
        listings.put(listing.formatName(), listing, false);
        return listing;
    }

    void put(QueueInfo entry, Change change) {
        Listing listing = listings.getAsSpelt(Address.queue(entry.name()));
        if (listing == null || !listing.queue.equals(entry)) {
            remove(Address.queue(entry.name()), change);
            remove(Address.queue(entry.formatName()), change);
            listing = restore(engine.ids.next(), entry);
            change.put(Records.key(listing.recordId), NetworkRecords.listing(entry));
            engine.forwarder.setBasePriority(listing.path(), entry.properties().basePriority());
        }
        listing.checkedMs = engine.guard.steadyMs();
    }

    void remove(Address name, Change change) {
        Listing listing = listings.getAsSpelt(name);
        if (listing != null) {
            listings.remove(listing.path());
            listings.remove(listing.formatName());
            change.delete(Records.key(listing.recordId));
        }
    }
}
