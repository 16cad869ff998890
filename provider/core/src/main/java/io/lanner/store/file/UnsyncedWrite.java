package io.lanner.store.file;

import io.lanner.log.Change;

/** A put of eight bytes, or a delete, that does not wait for a sync. The log's interface and the ring's file call it a note. */
public record UnsyncedWrite(Kind kind, long key, long value) {
    public enum Kind {
        PUT(0),

        /** Counts only if no earlier unsynced write is missing. Every delete that format 1 wrote is of this kind. */
        DEPENDENT_DELETE(1),

        DELETE(2);

        final int code;

        Kind(int code) {
            this.code = code;
        }
    }

    public Change addTo(Change change) {
        return kind == Kind.PUT ? change.put(key, value) : change.delete(key);
    }
}
