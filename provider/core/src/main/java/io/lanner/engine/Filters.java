package io.lanner.engine;

import io.lanner.selector.Selector;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** One queue's filters. A few outlive their readers, for applications that open a consumer for each receive. */
final class Filters {
    private static final int MAX_IDLE = 16;

    private final Map<String, Filter> bySelector = new HashMap<>();

    /** Oldest first. */
    private final Set<Filter> idle = new LinkedHashSet<>();

    /** No filter has passed a message with a higher id, so a new arrival is offered to none. */
    private long highestPassedId;

    Filter open(Selector selector) {
        Filter filter = bySelector.computeIfAbsent(selector.text(), text -> new Filter(selector));
        filter.readers++;
        idle.remove(filter);
        return filter;
    }

    void close(Filter filter) {
        filter.readers--;
        if (filter.readers == 0) {
            idle.add(filter);
        }
        if (idle.size() > MAX_IDLE) {
            Filter oldest = idle.iterator().next();
            idle.remove(oldest);
            bySelector.remove(oldest.selector.text());
        }
    }

    void pass(Filter filter, long place) {
        filter.pass(place);
        highestPassedId = Math.max(highestPassedId, Entry.idOf(place));
    }

    /** Has one selector's filter look again at a place that it has passed. */
    void offer(String selector, long place) {
        Filter filter = bySelector.get(selector);
        if (filter != null) {
            filter.offer(place);
        }
    }

    int size() {
        return bySelector.size();
    }

    /** Has every filter look at a place that has come back to the backlog, or is no longer held back. */
    void offer(long place) {
        if (Entry.idOf(place) <= highestPassedId) {
            bySelector.values().forEach(filter -> filter.offer(place));
        }
    }
}
