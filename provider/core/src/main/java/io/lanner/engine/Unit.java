package io.lanner.engine;

import java.util.ArrayList;
import java.util.List;

/** A unit of work: sends and removals that take effect together or not at all. */
final class Unit {
    final List<Entry> sends = new ArrayList<>();
    final List<Entry> removals = new ArrayList<>();

    boolean isEmpty() {
        return sends.isEmpty() && removals.isEmpty();
    }
}
