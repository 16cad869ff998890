package io.lanner.store;

import io.lanner.engine.Change;

/** A put of eight bytes, or a delete, that does not wait for a sync. */
record Note(long key, long value, boolean isDelete) {
    Change addTo(Change change) {
        return isDelete ? change.delete(key) : change.put(key, value);
    }
}
