package io.lanner.engine.export;

import io.lanner.api.ErrorCode;
import io.lanner.engine.record.RecordKeys;
import io.lanner.log.Log;
import io.lanner.support.SortedTable;

/** Gives an import's records their ids: the ones that they had, or new ones above all of those. */
final class ImportedIds {
    /** Leaves a quarter of all ids for the new store's own life. */
    private static final long MAX_LIMIT = 3L << (Log.KEY_BITS - 3);

    private final SortedTable<Void> kept = new SortedTable<>(0);
    private long limit = RecordKeys.FIRST_FREE_ID;
    private long next = RecordKeys.FIRST_FREE_ID;

    /** Sets aside the ids that the exported store may have used. */
    void reserveBelow(long nextRecordId) {
        if (nextRecordId <= limit) {
            return;
        }
        if (next != RecordKeys.FIRST_FREE_ID) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("The 'manager' item must come before all others.");
        }
        if (nextRecordId > MAX_LIMIT) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "nextRecord is " + nextRecordId + ", and can be at most " + MAX_LIMIT + ".");
        }
        limit = nextRecordId;
        next = nextRecordId;
    }

    /** Tells whether an id puts its record after the one that it refers to, as a start needs. */
    static boolean follows(long id, long referredId) {
        return id >= RecordKeys.FIRST_FREE_ID && id > referredId;
    }

    /** Returns the id that an item had, or a new one if that does not follow the record that the item refers to. */
    long keep(long id, long referredId) {
        if (!follows(id, referredId)) {
            return next();
        }
        if (id >= limit || kept.find(id)) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("Record " + id
                    + (id >= limit ? " is not below the manager's nextRecord." : " is given twice.")
                    + " Leave out 'record' where an item has been added by hand.");
        }
        kept.insert(id);
        return id;
    }

    long next() {
        return next++;
    }

    /** Returns an id that is above all that have been given. */
    long end() {
        return next;
    }
}
