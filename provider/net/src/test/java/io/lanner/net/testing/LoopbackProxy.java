package io.lanner.net.testing;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Passes TCP connections on from one port of the loopback address to another, and breaks them on request. A fault
 * applies to the connections that exist when it is asked for; later ones work. Thread-safe.
 */
public final class LoopbackProxy implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int BUFFER_BYTES = 64 << 10;

    /** Decides where one connection of Lanner's own protocol is cut. */
    public interface Cutter {
        int NO_CUT = -1;

        /** Sees a frame, with its length, and returns how many of its bytes pass before a cut. */
        int cutAt(boolean fromClient, byte[] frame);
    }

    private enum Flow {
        PASSING,
        STALLED,
        DROPPING
    }

    private final ServerSocket server;
    private final Set<Passage> passages = new HashSet<>();
    private int target;
    private boolean refusing;
    private Flow laterCalls = Flow.PASSING;
    private Flow laterAnswers = Flow.PASSING;
    private Supplier<Cutter> cutters = () -> null;
    private int accepted;
    private long droppedBytes;
    private final AtomicLong callBytes = new AtomicLong();

    public LoopbackProxy(int targetPort) throws IOException {
        this(LOOPBACK, 0, targetPort);
    }

    /** Listens on one of the other loopback addresses, or on a given port. */
    public LoopbackProxy(InetAddress address, int port, int targetPort) throws IOException {
        this.server = new ServerSocket(port, 0, address);
        this.target = targetPort;
        start(this::acceptAll);
    }

    public int port() {
        return server.getLocalPort();
    }

    /** Sends later connections to a port, and stops refusing them. */
    public synchronized void pointAt(int targetPort) {
        target = targetPort;
        refusing = false;
    }

    /** Closes later connections at once, until {@link #admit}. */
    public synchronized void refuse() {
        refusing = true;
    }

    public synchronized void admit() {
        refusing = false;
    }

    /** Closes both sides of each connection, and loses whatever was on its way. */
    public synchronized void cut() {
        List.copyOf(passages).forEach(Passage::close);
    }

    /** Has each later connection passed on frame by frame, and cut where a cutter of its own says. */
    public synchronized void cutFrames(Supplier<Cutter> newCutter) {
        cutters = newCutter;
    }

    /** Stops passing anything either way, the end of a stream too, until {@link #resume}. */
    public synchronized void stall() {
        passages.forEach(passage -> passage.set(Flow.STALLED, Flow.STALLED));
    }

    /** Holds back one direction or both, or neither, of later connections too. Nothing is lost, as in a partition. */
    public synchronized void partition(boolean calls, boolean answers) {
        laterCalls = calls ? Flow.STALLED : Flow.PASSING;
        laterAnswers = answers ? Flow.STALLED : Flow.PASSING;
        passages.forEach(passage -> passage.set(laterCalls, laterAnswers));
    }

    /** Lets stalled connections flow again. */
    public synchronized void resume() {
        for (Passage passage : passages) {
            if (passage.calls == Flow.STALLED) {
                passage.set(Flow.PASSING, Flow.PASSING);
            }
        }
    }

    /** Loses whatever the listeners send from now on. */
    public synchronized void dropAnswers() {
        passages.forEach(passage -> passage.set(passage.calls, Flow.DROPPING));
    }

    /** Loses whatever the clients send from now on. */
    public synchronized void dropCalls() {
        passages.forEach(passage -> passage.set(Flow.DROPPING, passage.answers));
    }

    /** Ends the stream to each client and tells its listener nothing, so that the listener keeps a half-open connection. */
    public synchronized void halfClose() {
        for (Passage passage : passages) {
            passage.set(Flow.DROPPING, Flow.DROPPING);
            try {
                passage.client.shutdownOutput();
            } catch (IOException e) {
                // It has ended already.
            }
        }
    }

    /** Returns how many connections it has passed on so far. */
    public synchronized int accepted() {
        return accepted;
    }

    /** Returns how many connections have a side that has not ended. */
    public synchronized int open() {
        return passages.size();
    }

    /** Returns how many bytes it has passed from clients to listeners. */
    public long callBytes() {
        return callBytes.get();
    }

    public synchronized long droppedBytes() {
        return droppedBytes;
    }

    @Override
    public synchronized void close() throws IOException {
        refusing = true;
        server.close();
        cut();
    }

    private static void start(Runnable task) {
        Thread thread = new Thread(task, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private void acceptAll() {
        try {
            while (true) {
                passOn(new Passage(server.accept()));
            }
        } catch (IOException closed) {
            // The proxy is done.
        }
    }

    private synchronized void passOn(Passage passage) {
        try {
            if (refusing) {
                passage.close();
            } else {
                passage.open();
            }
        } catch (IOException targetIsDown) {
            passage.close();
        }
    }

    /** One connection. The proxy's monitor guards its state. */
    private final class Passage {
        final Socket client;
        final Socket listener = new Socket();
        final Cutter cutter = cutters.get();
        Flow calls = laterCalls;
        Flow answers = laterAnswers;
        int directions = 2;

        Passage(Socket client) {
            this.client = client;
        }

        void open() throws IOException {
            listener.connect(new InetSocketAddress(LOOPBACK, target));
            listener.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            passages.add(this);
            accepted++;
            start(() -> pump(client, listener, () -> calls));
            start(() -> pump(listener, client, () -> answers));
        }

        void set(Flow forCalls, Flow forAnswers) {
            calls = forCalls;
            answers = forAnswers;
            LoopbackProxy.this.notifyAll();
        }

        void close() {
            passages.remove(this);
            set(Flow.DROPPING, Flow.DROPPING);
            try (client;
                    listener) {
                // Closes both.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void pump(Socket from, Socket to, Supplier<Flow> flow) {
            try {
                if (cutter == null) {
                    pumpBytes(from, to, flow);
                } else {
                    pumpFrames(from, to);
                }
                if (passes(flow, 0)) {
                    to.shutdownOutput();
                }
                ended(1);
            } catch (IOException | InterruptedException e) {
                ended(2);
            }
        }

        private void pumpBytes(Socket from, Socket to, Supplier<Flow> flow) throws IOException, InterruptedException {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = read(from, buffer); count > 0; count = read(from, buffer)) {
                if (passes(flow, count)) {
                    callBytes.addAndGet(from.equals(client) ? count : 0);
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
        }

        /** Ends by throwing, at a cut or at the end of the stream. */
        private void pumpFrames(Socket from, Socket to) throws IOException {
            DataInputStream in = new DataInputStream(new BufferedInputStream(from.getInputStream(), BUFFER_BYTES));
            while (true) {
                int length = in.readInt();
                byte[] frame = ByteBuffer.allocate(Integer.BYTES + length)
                        .putInt(length)
                        .array();
                in.readFully(frame, Integer.BYTES, length);
                int cutAt = cutter.cutAt(from.equals(client), frame);
                to.getOutputStream().write(frame, 0, cutAt == Cutter.NO_CUT ? frame.length : cutAt);
                if (cutAt != Cutter.NO_CUT) {
                    throw new IOException("It is cut on purpose");
                }
            }
        }

        /** A reset is an end like any other, which a stall holds back. */
        private int read(Socket from, byte[] buffer) {
            try {
                return from.getInputStream().read(buffer);
            } catch (IOException e) {
                return -1;
            }
        }

        private boolean passes(Supplier<Flow> flow, int bytes) throws InterruptedException {
            synchronized (LoopbackProxy.this) {
                while (flow.get() == Flow.STALLED) {
                    LoopbackProxy.this.wait();
                }
                droppedBytes += flow.get() == Flow.DROPPING && passages.contains(this) ? bytes : 0;
                return flow.get() == Flow.PASSING;
            }
        }

        private void ended(int count) {
            synchronized (LoopbackProxy.this) {
                directions -= count;
                if (directions <= 0) {
                    close();
                }
            }
        }
    }
}
