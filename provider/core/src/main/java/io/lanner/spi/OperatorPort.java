package io.lanner.spi;

import io.lanner.api.DeadLetter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What an operator asks of a queue manager. A queue is named by any of its names, or as a {@link QueueStatus} shows it,
 * which reaches subscriptions and outgoing queues too. The calls that look at queues or messages read the disk in the
 * caller's thread.
 */
public interface OperatorPort {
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

    /** Returns every queue that the user may know of, with journals, subqueues, subscriptions and outgoing queues. */
    CompletableFuture<List<QueueStatus>> statuses();

    CompletableFuture<QueueStatus> status(String queue);

    /** Finds messages that no consumer has, delayed ones too. A step looks at a limited number, and so may find none. */
    CompletableFuture<Matches> find(String queue, String selector, long afterLookupId, int most);

    CompletableFuture<Optional<Received>> read(String queue, long lookupId);

    /** Moves the first of some messages, as one unit of work, to the end of another queue. They start afresh there. */
    CompletableFuture<Progress> move(String queue, List<Long> lookupIds, String target);

    /** Moves dead letters or a queue's journal copies, in the same way, to where they came from. */
    CompletableFuture<Progress> replay(String queue, List<Long> lookupIds);

    /** Purges the first of some messages, as one unit of work. */
    CompletableFuture<Progress> delete(String queue, List<Long> lookupIds);

    CompletableFuture<List<TopicInfo>> listTopics();

    /** Deletes a topic that has no subscriptions. */
    CompletableFuture<Void> deleteTopic(Address topic);

    /** Deletes a durable subscription that has no consumer, with its messages. */
    CompletableFuture<Void> deleteSubscription(String name);

    CompletableFuture<List<PeerInfo>> listPeers();

    /** Returns a cluster's members as its leader sees them, or none for a single queue manager. */
    CompletableFuture<List<MemberInfo>> listMembers();

    /** Describes the store as it is now. Its files stay as they are, as far as it names them, until the port closes. */
    CompletableFuture<Snapshot> snapshot();
}
