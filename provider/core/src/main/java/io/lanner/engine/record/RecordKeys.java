package io.lanner.engine.record;

import io.lanner.log.Change;
import io.lanner.log.Log;

/**
 * The keys of records in the log. A record's key is its id plus a high bit, and the key of a message's attempts is its id alone. A
 * replay in key order therefore meets all attempts first, and then every record after those that it refers to.
 */
public final class RecordKeys {
    public static final long MANAGER_ID = 0;
    public static final long ID_LIMIT_ID = 1;
    public static final long DEAD_LETTERS_ID = 2;
    public static final long TRANSACTIONAL_DEAD_LETTERS_ID = 3;
    public static final long SOURCE_JOURNAL_ID = 4;
    public static final long FIRST_FREE_ID = 16;

    private static final long RECORD_BIT = 1L << (Log.KEY_BITS - 1);

    private RecordKeys() {}

    public static long key(long id) {
        return RECORD_BIT | id;
    }

    public static long attemptsKey(long id) {
        return id;
    }

    public static boolean isAttempts(long key) {
        return (key & RECORD_BIT) == 0;
    }

    public static long idOf(long key) {
        return key & ~RECORD_BIT;
    }

    /** Returns a change that deletes a record. The id 0 stands for none here, since the manager's own record is never deleted. */
    public static Change deletion(long id) {
        return id == 0 ? new Change() : new Change().delete(key(id));
    }
}
