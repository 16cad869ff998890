package io.lanner.store.file;

import io.lanner.log.DamagedRecordException;

/** Says that a store's file does not hold what was confirmed, and what to do about it. */
public final class DamageException extends DamagedRecordException {
    private static final long serialVersionUID = 1;

    private final String finding;

    DamageException(String finding) {
        super("The store is damaged: " + finding + ". Restore it from a backup, or copy what is whole to a new"
                + " directory with 'lanner.jar store salvage'.");
        this.finding = finding;
    }

    /** Returns the file and what is wrong with it, without the remedy. */
    public String finding() {
        return finding;
    }
}
