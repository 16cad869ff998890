package io.lanner.jms;

import io.lanner.spi.session.BranchId;
import org.jspecify.annotations.Nullable;

/** A session's place in a global transaction, for one operation. For the resource adapter, not for applications. */
public interface Enlistment extends AutoCloseable {
    Enlistment NONE = () -> null;

    /** Returns the branch that the operation belongs to, or null if there is no global transaction. */
    @Nullable
    BranchId branch();

    @Override
    default void close() {}
}
