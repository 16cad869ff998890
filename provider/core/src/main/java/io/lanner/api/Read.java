package io.lanner.api;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One read from a queue. Immutable. Unless it says otherwise, it reads the first message and waits without limit. */
public final class Read {
    private static final Read PEEK = new Read();

    private boolean receives;
    private boolean advances;
    private @Nullable Cursor cursor;
    private @Nullable Lookup lookup;
    private long lookupId;
    private @Nullable Duration timeout;
    private @Nullable Transaction transaction;

    private Read() {}

    /** Looks at a message and leaves it in the queue. With a cursor, this is MSMQ's {@code PEEK_CURRENT}. */
    public static Read peek() {
        return PEEK;
    }

    /** Removes a message. */
    public static Read receive() {
        return PEEK.with(copy -> copy.receives = true);
    }

    /** Moves a cursor that is on a message to the next, and looks at that. */
    public static Read peekNext(Cursor cursor) {
        return PEEK.at(cursor).with(copy -> copy.advances = true);
    }

    /** Reads the message that a cursor is on, or the next if it is on none. */
    public Read at(Cursor position) {
        return with(copy -> copy.cursor = position);
    }

    /** Reads a message by its lookup id, or its neighbour. Such a read never waits. */
    public Read at(Lookup which, long id) {
        return with(copy -> {
            copy.lookup = which;
            copy.lookupId = id;
        });
    }

    /** Waits at most this long. Zero does not wait. */
    public Read within(Duration limit) {
        if (limit.isNegative()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("A timeout cannot be negative: " + limit);
        }
        return with(copy -> copy.timeout = limit);
    }

    /** Receives in a transaction. A peek cannot be in one. */
    public Read in(Transaction scope) {
        if (!receives) {
            throw ErrorCode.MQ_ERROR_TRANSACTION_USAGE.because("A peek cannot be in a transaction.");
        }
        return with(copy -> copy.transaction = scope);
    }

    public boolean receives() {
        return receives;
    }

    /** Tells whether this moves its cursor before it looks. */
    public boolean advances() {
        return advances;
    }

    public Optional<Cursor> cursor() {
        return Optional.ofNullable(cursor);
    }

    public Optional<Lookup> lookup() {
        return Optional.ofNullable(lookup);
    }

    public long lookupId() {
        return lookupId;
    }

    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    public Optional<Transaction> transaction() {
        return Optional.ofNullable(transaction);
    }

    private Read with(Consumer<Read> change) {
        Read copy = new Read();
        copy.receives = receives;
        copy.advances = advances;
        copy.cursor = cursor;
        copy.lookup = lookup;
        copy.lookupId = lookupId;
        copy.timeout = timeout;
        copy.transaction = transaction;
        change.accept(copy);
        if (copy.cursor != null && copy.lookup != null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("A read is at a cursor or at a lookup id, not both.");
        }
        return copy;
    }
}
