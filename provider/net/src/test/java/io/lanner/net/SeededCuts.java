package io.lanner.net;

import io.lanner.net.testing.LoopbackProxy;
import io.lanner.net.wire.Frames;
import io.lanner.net.wire.Login;
import io.lanner.net.wire.Operation;
import io.lanner.net.wire.Operations;
import io.lanner.testing.Deployment;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * One test's network, which cuts each client's connections at seeded moments: after a seeded number of frames in either direction,
 * at a seeded byte of the next. Cuts come further apart as a test goes on, so a short one meets a few and a long one ends. A
 * client's first handshake is spared, as a first connection fails at once. Thread-safe.
 */
public final class SeededCuts implements Deployment.Network {
    /** Where a frame has its kind, and where a call has its operation. */
    private static final int KIND = Integer.BYTES;

    private static final int OPERATION = KIND + 1 + 2 * Long.BYTES;

    /** Each failed attempt doubles a client's pause, and more would make an outage that is not short. */
    private static final int MAX_CUTS_IN_A_ROW = 3;

    private final SplittableRandom random;
    private final Map<UUID, Client> clients = new HashMap<>();
    private final List<LoopbackProxy> proxies = new ArrayList<>();
    private final List<String> cuts = new ArrayList<>();
    private boolean holding;
    private boolean used;
    private int reconnectionsCut;

    SeededCuts(long seed) {
        this.random = new SplittableRandom(seed);
    }

    public static boolean isCall(byte[] frame, Operation<?> operation) {
        return frame[KIND] == Frames.CALL && frame[OPERATION] == operation.code();
    }

    @Override
    public synchronized int route(int port) {
        try {
            LoopbackProxy proxy = new LoopbackProxy(port);
            proxy.cutFrames(ConnectionCutter::new);
            proxies.add(proxy);
            return proxy.port();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void holdCuts(boolean hold) {
        holding = hold;
    }

    /** Describes the cuts so far. */
    synchronized List<String> cuts() {
        return List.copyOf(cuts);
    }

    /** Returns how many of them came in a handshake or a restoration. */
    synchronized int reconnectionsCut() {
        return reconnectionsCut;
    }

    /** Tells whether any call has crossed it. */
    synchronized boolean wasUsed() {
        return used;
    }

    synchronized void close() throws IOException {
        for (LoopbackProxy proxy : proxies) {
            proxy.close();
        }
    }

    private final class Client {
        final SplittableRandom moments = random.split();
        boolean hasCalled;
        int outages;

        /** How many cuts it has met since it was last restored. */
        int cutsInARow;

        int framesToCut = moments.nextInt(8);

        boolean cutsNext() {
            return hasCalled && !holding && framesToCut-- == 0;
        }

        void cut() {
            cutsInARow++;
            boolean again = cutsInARow < MAX_CUTS_IN_A_ROW && moments.nextInt(3) == 0;
            framesToCut = again ? moments.nextInt(8) : Integer.MAX_VALUE;
        }

        void restored() {
            cutsInARow = 0;
            outages++;
            framesToCut = moments.nextInt(8 + 2 * outages * outages * outages);
        }
    }

    private final class ConnectionCutter implements LoopbackProxy.Cutter {
        /** Null until its login. */
        private Client client;

        @Override
        public int cutAt(boolean fromClient, byte[] frame) {
            synchronized (SeededCuts.this) {
                if (fromClient && frame[KIND] == Frames.LOGIN) {
                    Login login =
                            Login.CODEC.readLast(Unpooled.wrappedBuffer(frame).skipBytes(KIND + 1));
                    client = clients.computeIfAbsent(login.client(), id -> new Client());
                }
                if (client == null) {
                    return NO_CUT;
                }
                boolean isCall = frame[KIND] == Frames.CALL;
                client.hasCalled |= isCall;
                used |= isCall;
                if (client.cutsNext()) {
                    return cut(frame, isCall);
                }
                if (isCall(frame, Operations.RESTORED)) {
                    client.restored();
                }
                return NO_CUT;
            }
        }

        private int cut(byte[] frame, boolean isCall) {
            int at = switch (client.moments.nextInt(3)) {
                case 0 -> 0;
                case 1 -> frame.length;
                default -> client.moments.nextInt(frame.length);
            };
            cuts.add((char) frame[KIND] + (isCall ? "" + frame[OPERATION] : "") + " at " + at + "/" + frame.length);
            reconnectionsCut += client.cutsInARow > 0 ? 1 : 0;
            client.cut();
            client = null;
            return at;
        }
    }
}
