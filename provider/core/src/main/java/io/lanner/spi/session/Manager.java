package io.lanner.spi.session;

import java.io.ObjectInputFilter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A hold on a queue manager. An embedded one runs until its last hold is closed. */
public interface Manager extends AutoCloseable {
    /**
     * Opens a session. A remote one is returned at once, whether or not its manager can be reached: see {@link ManagerSession#ready}.
     *
     * @param credentials null for none, which only an embedded manager admits
     * @throws DeniedException if an embedded manager has users, and these are not one's
     */
    ManagerSession connect(@Nullable Credentials credentials);

    /** Returns the setting {@code trustedClasses}. Only an embedded manager gives it: no other process decides what this one runs. */
    default Optional<ObjectInputFilter> trustedClasses() {
        return Optional.empty();
    }

    @Override
    void close();
}
