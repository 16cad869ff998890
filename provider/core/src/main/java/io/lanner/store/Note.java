package io.lanner.store;

import io.lanner.log.Change;

/** A put of eight bytes, or a delete, that does not wait for a sync. */
record Note(Kind kind, long key, long value) {
    enum Kind {
        PUT(0),

        /** Counts only if no earlier note is missing. Every delete that format 1 wrote is of this kind. */
        DEPENDENT_DELETE(1),

        DELETE(2);

        final int code;

        Kind(int code) {
            this.code = code;
        }
    }

    Change addTo(Change change) {
        return kind == Kind.PUT ? change.put(key, value) : change.delete(key);
    }
}
