package io.lanner.log;

/** The reading half of a {@link Log}. */
public interface LogReader {
    /** Receives the live records. */
    interface Visitor {
        /** Takes a record's key and the beginning of its value: all of it, or at least 64 KiB. */
        void visit(long key, byte[] beginning);
    }

    /** Visits the live records in key order. Called before any change. */
    void replay(Visitor visitor);

    /** Returns the value of a live record, checked against its checksum. */
    byte[] read(long key);
}
