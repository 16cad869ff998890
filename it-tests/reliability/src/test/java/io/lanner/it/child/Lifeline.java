package io.lanner.it.child;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** Halts a child JVM when its parent dies, when its time is up, and when any of its threads fails. */
public final class Lifeline {
    private Lifeline() {}

    public static void hold(Duration limit) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> halt(failure));
        Thread watcher = new Thread(Lifeline::watchParent, "lifeline");
        watcher.setDaemon(true);
        watcher.start();
        TimerTask timeout = new TimerTask() {
            @Override
            public void run() {
                halt(new IllegalStateException("Still running after " + limit));
            }
        };
        new Timer("time limit", true).schedule(timeout, limit.toMillis());
    }

    /** The parent holds the other end of standard input, which therefore ends however the parent dies. */
    private static void watchParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        halt(new IllegalStateException("The parent has gone"));
    }

    private static void halt(Throwable cause) {
        try {
            cause.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
