package io.lanner.spi.admin;

import io.lanner.api.DeadLetter;
import io.lanner.spi.message.Received;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Finds, moves and deletes single messages for an operator. A queue is named as for {@link Admin#status}. The calls that look at
 * messages read the disk in the caller's thread.
 */
public interface MessageAdmin {
    /** The most messages that one call finds or handles. */
    int MAX_MESSAGES = 10_000;

    /** A message that a search has found. */
    record Match(long lookupId, @Nullable DeadLetter deadLetter) {}

    /**
     * What one step of a search has found.
     *
     * @param resumeAfter the lookup id to go on from, or 0 if it has reached the end
     */
    record Matches(List<Match> found, long resumeAfter) {}

    /**
     * How far a call got in a list of messages.
     *
     * @param passed how many of the list are dealt with
     * @param handled how many of those were moved or deleted
     * @param skipped those of them that stay where they are. Any others had left already.
     */
    record Progress(int passed, int handled, List<Skipped> skipped) {}

    /** A message that could not be handled, and why. */
    record Skipped(long lookupId, String reason) {}

    /** Finds messages that no consumer has, delayed ones too. A step looks at a limited number, and so may find none. */
    CompletableFuture<Matches> find(String queue, String selector, long afterLookupId, int most);

    CompletableFuture<Optional<Received>> read(String queue, long lookupId);

    /** Moves the first of some messages, as one unit of work, to the end of another queue. They start afresh there. */
    CompletableFuture<Progress> move(String queue, List<Long> lookupIds, String target);

    /** Moves dead letters or a queue's journal copies, in the same way, to where they came from. */
    CompletableFuture<Progress> replay(String queue, List<Long> lookupIds);

    /** Purges the first of some messages, as one unit of work. */
    CompletableFuture<Progress> delete(String queue, List<Long> lookupIds);
}
