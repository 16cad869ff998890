package io.lanner.net.flow;

import io.lanner.spi.session.ReaderSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a session has passed on to its consumers, as far as the manager may not know. A lost connection puts every message back that
 * was on its way and counts it as failed. With this, the next connection removes those that were acknowledged, and takes the count
 * back from those that no consumer has seen. Its client's loop owns it.
 */
public final class UnconfirmedDeliveries {
    /** Messages of one queue or subscription, by their lookup ids. */
    public record Messages(ReaderSpec source, List<Long> lookupIds) {}

    /** By their readers: the message of each one's last claim, until the manager has answered a later call of that reader. */
    private final Map<Long, Long> lastFetched = new HashMap<>();

    /** Prefetched ones whose report was lost. */
    private final List<Long> unreported = new ArrayList<>();

    private final Set<Messages> acknowledged = new LinkedHashSet<>();

    public void fetched(long reader, long lookupId) {
        lastFetched.put(reader, lookupId);
    }

    public void movedOn(long reader) {
        lastFetched.remove(reader);
    }

    public void reportLost(Messages messages) {
        unreported.addAll(messages.lookupIds());
    }

    public void acknowledgmentLost(Messages messages) {
        acknowledged.add(messages);
    }

    /** Returns the messages that consumers have seen, and that the manager may count as only perhaps seen. */
    public List<Long> seen() {
        List<Long> seen = new ArrayList<>(lastFetched.values());
        seen.addAll(unreported);
        return seen;
    }

    /** Hears that the manager has been told {@link #seen}. */
    public void resumed() {
        lastFetched.clear();
        unreported.clear();
    }

    public List<Messages> toAcknowledge() {
        return List.copyOf(acknowledged);
    }

    public boolean hasAcknowledgments() {
        return !acknowledged.isEmpty();
    }

    public void confirmed(Messages messages) {
        acknowledged.remove(messages);
    }

    /** Forgets them all, as the URL now leads to a manager where their ids mean other messages. */
    public void clear() {
        resumed();
        acknowledged.clear();
    }
}
