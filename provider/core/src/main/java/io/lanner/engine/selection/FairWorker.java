package io.lanner.engine.selection;

import static java.util.Objects.requireNonNull;

import io.lanner.support.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A thread that takes one task from each owner in turn. It runs only while there is work. Thread-safe. */
final class FairWorker {
    private static final long IDLE_MS = 200;

    private final Executor thread;

    /** The owner whose turn it is comes first. */
    private final Map<Object, Deque<Runnable>> waiting = new LinkedHashMap<>();

    FairWorker(String name) {
        thread = new ThreadPoolExecutor(
                0, 1, IDLE_MS, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), task -> Threads.daemon(name, task));
    }

    void execute(Object owner, Runnable task) {
        synchronized (waiting) {
            waiting.computeIfAbsent(owner, first -> new ArrayDeque<>()).add(task);
        }
        thread.execute(() -> next().run());
    }

    private Runnable next() {
        synchronized (waiting) {
            Object owner = waiting.keySet().iterator().next();
            Deque<Runnable> tasks = requireNonNull(waiting.remove(owner));
            Runnable task = tasks.remove();
            if (!tasks.isEmpty()) {
                waiting.put(owner, tasks);
            }
            return task;
        }
    }
}
