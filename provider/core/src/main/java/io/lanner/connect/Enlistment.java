package io.lanner.connect;

import io.lanner.spi.session.BranchId;
import org.jspecify.annotations.Nullable;

/** A session's place in a global transaction, for one operation. */
public interface Enlistment extends AutoCloseable {
    Enlistment NONE = () -> null;

    /** Returns the branch that the operation belongs to, or null if there is no global transaction. */
    @Nullable
    BranchId branch();

    @Override
    default void close() {}
}
