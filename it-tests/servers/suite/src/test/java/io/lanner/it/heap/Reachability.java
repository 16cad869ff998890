package io.lanner.it.heap;

import io.lanner.it.heap.HeapDump.Link;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A chain of strong references from a root to each object in a heap dump. */
public final class Reachability {
    /** Why an object is kept. It is excused if every chain to it has an excused field. */
    public record Pin(String chain, boolean excused) {}

    private record Hold(long holder, Link link, boolean excused) {}

    private static final long NONE = 0;

    private final HeapDump heap;
    private final Predicate<String> excuses;
    private final Map<Long, Hold> holds = new HashMap<>();
    private final Deque<Hold> plain = new ArrayDeque<>();
    private final Deque<Hold> excused = new ArrayDeque<>();

    /** Asks the excuses about each field, as {@code package.Class.field}. */
    public Reachability(HeapDump heap, Predicate<String> excuses) {
        this.heap = heap;
        this.excuses = excuses;
        follow(NONE, heap.roots(), false);
        // Excused references come last, so they reach only what nothing else does.
        while (!plain.isEmpty() || !excused.isEmpty()) {
            Hold hold = plain.isEmpty() ? excused.remove() : plain.remove();
            long object = hold.link().target();
            if (holds.putIfAbsent(object, hold) == null) {
                follow(object, heap.linksFrom(object), hold.excused());
            }
        }
    }

    /** Returns what keeps each class loader that has its own copy of a class. */
    public List<Pin> pinsOnLoadersOf(String className) {
        return heap.loadersOf(className).stream()
                .filter(holds::containsKey)
                .map(loader -> new Pin(chainTo(loader), holds.get(loader).excused()))
                .toList();
    }

    private void follow(long holder, List<Link> links, boolean holderIsExcused) {
        for (Link link : links) {
            if (link.target() != NONE && !holds.containsKey(link.target())) {
                boolean isExcused = holderIsExcused || excuses.test(link.name());
                (isExcused ? excused : plain).add(new Hold(holder, link, isExcused));
            }
        }
    }

    private String chainTo(long object) {
        Deque<String> links = new ArrayDeque<>();
        for (Hold hold = holds.get(object); hold != null; hold = holds.get(hold.holder())) {
            links.addFirst(hold.link().name());
        }
        return String.join(" > ", links);
    }
}
