package io.lanner.spi.session;

import org.jspecify.annotations.Nullable;

/** A user's name and password. */
public record Credentials(String user, String password) {
    /** What a client gives on a data directory's socket if it has no user's. */
    public static final Credentials OWNER = new Credentials("", "");

    /** Returns what a caller gave, or null if it named no user. */
    public static @Nullable Credentials of(@Nullable String user, @Nullable String password) {
        return user == null || user.isBlank() ? null : new Credentials(user.strip(), password == null ? "" : password);
    }

    @Override
    public String toString() {
        return user;
    }
}
