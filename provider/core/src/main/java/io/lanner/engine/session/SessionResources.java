package io.lanner.engine.session;

import io.lanner.engine.admin.QueueAdministration;
import io.lanner.engine.admin.TopicAdministration;
import io.lanner.engine.admission.SendCredits;
import io.lanner.engine.auth.Caller;
import io.lanner.engine.delivery.Requeuer;
import io.lanner.engine.delivery.SuspendedGroup;
import io.lanner.engine.memory.MemoryHolder;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.queue.QueueReader;
import io.lanner.engine.runtime.Futures;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a session owns apart from its readers and transactions. When a remote client's connection is lost, this is kept for the
 * session that continues it.
 */
public final class SessionResources {
    /** A message that was on its way to the client, and has been counted as a failed delivery. */
    private record Unconfirmed(Queue queue, long place, int deliveries) {}

    private final QueueAdministration queues;
    private final TopicAdministration topics;
    private final Requeuer requeuer;
    private final Caller.Owner owner;
    private final SendCredits.Account credits;
    private final Set<Address> temporaries = new HashSet<>();

    /** The non-durable subscriptions that its readers had when a connection was lost. */
    private final Map<ReaderSpec, Queue> keptSubscriptions = new HashMap<>();

    private final List<Unconfirmed> unconfirmed = new ArrayList<>();

    private final List<SuspendedGroup> groups = new ArrayList<>();

    /** How long it outlasts a lost connection. */
    private long keepMs;

    private boolean wasKept;

    public SessionResources(
            QueueAdministration queues,
            TopicAdministration topics,
            Requeuer requeuer,
            SendCredits credits,
            Caller.Owner owner) {
        this.queues = queues;
        this.topics = topics;
        this.requeuer = requeuer;
        this.owner = owner;
        this.credits = credits.open(owner.memory().uncommitted());
    }

    public Caller.Owner owner() {
        return owner;
    }

    public SendCredits.Account credits() {
        return credits;
    }

    /** A client that cannot know whether it has one makes it again. */
    void createTemporary(Address destination, Caller caller) {
        if (!temporaries.contains(destination)) {
            MemoryHolder memory = owner.memory().open();
            memory.checkRoom("another temporary destination", Queue.EMPTY_BYTES);
            queues.createTemporary(destination, caller);
            temporaries.add(destination);
            memory.add(Queue.EMPTY_BYTES);
        }
    }

    CompletableFuture<Void> deleteTemporary(Address destination) {
        queues.checkMayDeleteTemporary(destination, temporaries.contains(destination));
        return drop(destination);
    }

    void keepSubscription(ReaderSpec spec, Queue subscription) {
        if (keptSubscriptions.putIfAbsent(spec, subscription) == null) {
            subscription.readers().awaitReturn(1);
        }
    }

    @Nullable
    Queue keptSubscription(ReaderSpec spec) {
        return keptSubscriptions.get(spec);
    }

    void keepGroup(SuspendedGroup group) {
        groups.add(group);
    }

    /** Gives a reader the group that it kept on the last connection. */
    void continueGroup(QueueReader reader) {
        for (Iterator<SuspendedGroup> each = groups.iterator(); each.hasNext(); ) {
            if (each.next().passTo(reader)) {
                each.remove();
                return;
            }
        }
    }

    /** Returns the messages whose last delivery the client may come back to call unseen or acknowledged. */
    Predicate<QueueEntry> unconfirmedDeliveries() {
        Set<Unconfirmed> messages = keepMs == 0 ? Set.of() : Set.copyOf(unconfirmed);
        return entry -> messages.contains(new Unconfirmed(entry.queue(), entry.place(), entry.deliveries()));
    }

    /** Notes a message that the client may not have seen, with the deliveries that it has once that is counted. */
    void mayNotHaveSeen(QueueEntry entry, int deliveries) {
        unconfirmed.add(new Unconfirmed(entry.queue(), entry.place(), deliveries));
    }

    /** Returns how long it is to be kept now that its connection is lost, which is 0 if it has nothing. */
    long suspend() {
        wasKept = true;
        boolean isEmpty = temporaries.isEmpty()
                && keptSubscriptions.isEmpty()
                && unconfirmed.isEmpty()
                && groups.isEmpty()
                && credits.isEmpty();
        return isEmpty ? 0 : keepMs;
    }

    /** As {@link RemoteClient.PipelinedSession#resume}. */
    boolean resume(RemoteClient.Resumption client) {
        keepMs = Math.min(client.keepMs(), RemoteClient.APPLIED_REQUEST_LIFE.toMillis());
        Set<Address> wanted = Set.copyOf(client.temporaries());
        temporaries.stream()
                .filter(each -> !wanted.contains(each))
                .toList()
                .forEach(each -> Futures.forget(drop(each)));
        Set<Long> seen = Set.copyOf(client.seen());
        for (Unconfirmed message : unconfirmed) {
            if (!seen.contains(message.place())) {
                requeuer.uncountIfWaiting(message.queue(), message.place(), message.deliveries());
            }
        }
        unconfirmed.clear();
        return wasKept;
    }

    /** Ends the kept subscriptions and groups that no reader has been opened on again. */
    void releaseUnclaimed() {
        groups.forEach(SuspendedGroup::release);
        groups.clear();
        for (Queue subscription : keptSubscriptions.values()) {
            subscription.readers().awaitReturn(-1);
            topics.readerClosed(subscription);
        }
        keptSubscriptions.clear();
    }

    /** Gives up everything. The result completes once no other client sends to its temporary destinations on credit. */
    CompletableFuture<Void> close() {
        credits.close();
        releaseUnclaimed();
        CompletableFuture<Void> revoked = Futures.done();
        for (Address temporary : List.copyOf(temporaries)) {
            revoked = Futures.both(revoked, drop(temporary));
        }
        return revoked;
    }

    private CompletableFuture<Void> drop(Address temporary) {
        temporaries.remove(temporary);
        owner.memory().open().add(-Queue.EMPTY_BYTES);
        return queues.deleteTemporary(temporary);
    }
}
