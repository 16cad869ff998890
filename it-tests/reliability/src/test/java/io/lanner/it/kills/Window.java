package io.lanner.it.kills;

/** Keeps the sender only a little ahead of the receiver, so that the store stays small over any number of kills. */
final class Window {
    private static final int MESSAGES = 16;

    private long limit;

    /** Lets one message through, whose arrival shows where the receiver is. */
    Window(long first) {
        this.limit = first;
    }

    synchronized void awaitRoomFor(long number) throws InterruptedException {
        while (number > limit) {
            wait();
        }
    }

    synchronized void received(long number) {
        limit = number + MESSAGES;
        notifyAll();
    }
}
