package io.lanner.store.file;

import java.io.IOException;

/**
 * Says that a file could not be opened, mapped, renamed or asked about just now. Nothing was written or synced, so nothing is in
 * doubt, and the step can be tried again.
 */
public final class FileUnavailableException extends IOException {
    private static final long serialVersionUID = 1;

    public FileUnavailableException(Throwable cause) {
        super(cause);
    }
}
