package io.lanner.engine.catalog;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.QueueInfo;
import io.lanner.engine.record.ListingRecord;
import io.lanner.engine.record.RecordKeys;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored entries of other machines' public queues: the directory's own, or another manager's cache of them. */
public final class Listings {
    private static final class Listing {
        private final long recordId;
        private final ListingRecord record;

        /** When the directory last confirmed it, or was asked to. */
        private long checkedMs;

        Listing(long recordId, ListingRecord record) {
            this.recordId = recordId;
            this.record = record;
        }

        List<Address> names() {
            return List.of(
                    new Address(Address.Kind.QUEUE, record.path()),
                    new Address(Address.Kind.QUEUE, record.formatName()));
        }
    }

    private final EngineClock clock;
    private final RecordIds ids;

    /** Each is there twice: by its path, and by its {@code PUBLIC=} name. */
    private final NameIndex<Listing> listings = new NameIndex<>();

    public Listings(EngineClock clock, RecordIds ids) {
        this.clock = clock;
        this.ids = ids;
    }

    /** Returns the entry of a queue as its machine describes it. */
    public static ListingRecord of(String machine, QueueInfo queue) {
        FormatName name = FormatName.parse(queue.name());
        FormatName guid = FormatName.parse(queue.formatName());
        if (name.form() != FormatName.Form.PATH || !name.needsDirectory() || guid.form() != FormatName.Form.PUBLIC) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because("'" + queue.name() + "' is no public queue.");
        }
        String path = name.location().equals(FormatName.LOCAL) ? machine + "\\" + name.queue() : name.toString();
        return new ListingRecord(
                path,
                guid.toString(),
                queue.properties(),
                queue.created().toEpochMilli(),
                queue.modified().toEpochMilli());
    }

    /** Describes a queue by its entry, which has its properties and nothing of its state. */
    public static QueueInfo describe(ListingRecord entry) {
        return new QueueInfo(
                entry.path(),
                entry.formatName(),
                entry.properties(),
                Instant.ofEpochMilli(entry.createdMs()),
                Instant.ofEpochMilli(entry.modifiedMs()),
                0,
                0,
                0,
                0,
                List.of(),
                0,
                false,
                new QueueInfo.Departures(0, 0, 0, 0));
    }

    public Optional<ListingRecord> find(Address name) {
        return Optional.ofNullable(listings.get(name)).map(listing -> listing.record);
    }

    public Stream<ListingRecord> all() {
        return listings.values().stream().distinct().map(listing -> listing.record);
    }

    /** Returns an entry that was last checked longer ago than this, and counts it as checked now. */
    public Optional<ListingRecord> takeIfOlder(Address name, long ageMs) {
        long nowMs = clock.steadyMs();
        Optional<Listing> old =
                Optional.ofNullable(listings.get(name)).filter(listing -> nowMs - listing.checkedMs > ageMs);
        old.ifPresent(listing -> listing.checkedMs = nowMs);
        return old.map(listing -> listing.record);
    }

    public void restore(long recordId, ListingRecord entry) {
        add(new Listing(recordId, entry));
    }

    /** Takes what the directory says now, and tells whether that is news. */
    public boolean put(ListingRecord entry, Change change) {
        Listing listing = listings.getAsSpelt(Address.queue(entry.path()));
        if (listing != null && listing.record.equals(entry)) {
            listing.checkedMs = clock.steadyMs();
            return false;
        }
        remove(Address.queue(entry.path()), change);
        remove(Address.queue(entry.formatName()), change);
        Listing added = new Listing(ids.next(), entry);
        added.checkedMs = clock.steadyMs();
        add(added);
        entry.putIn(change, added.recordId);
        return true;
    }

    public void remove(Address name, Change change) {
        Listing listing = listings.getAsSpelt(name);
        if (listing != null) {
            listing.names().forEach(listings::remove);
            change.delete(RecordKeys.key(listing.recordId));
        }
    }

    private void add(Listing listing) {
        listing.names().forEach(name -> listings.put(name, listing, false));
    }
}
