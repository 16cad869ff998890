package io.lanner.cluster.raft;

import io.lanner.cluster.replica.Replica;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.store.SnapshotSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * Lets other members copy this one's store, straight from its files. {@link SnapshotClient} is the other end. Thread-safe.
 *
 * <pre>
 * 'B' client:value                                      → lease:16 position:bytes lengths:map contents:map
 * 'R' lease:16 file:value offset:8 length:4             → the bytes
 * 'E' lease:16                                          → nothing
 * </pre>
 */
public final class SnapshotServer {
    static final byte BEGIN = 'B';
    static final byte READ = 'R';
    static final byte END = 'E';

    /** After its last read a client checks the copy, starts, and catches up with what was written meanwhile. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(2);

    /** That takes it two readings of the copy, so a lease lasts longer by a second for each of these. */
    private static final long BYTES_PER_SECOND = 10 << 20;

    private static final class SnapshotLease {
        final String client;
        final CompletableFuture<Void> released = new CompletableFuture<>();
        final Replica.Copy copy;
        final UUID id = UUID.randomUUID();
        volatile long usedNs = System.nanoTime();

        SnapshotLease(String client, Replica replica) {
            this.client = client;
            this.copy = replica.copy(released);
        }

        boolean hasExpired() {
            return System.nanoTime() - usedNs
                    > IDLE_TIMEOUT
                            .plusSeconds(copy.files().bytes() / BYTES_PER_SECOND)
                            .toNanos();
        }
    }

    private final Replica replica;
    private final SnapshotSource files;

    /** By client, since one that begins again has given up its earlier copy. */
    private final Map<String, SnapshotLease> leases = new ConcurrentHashMap<>();

    public SnapshotServer(Replica replica, Path store) {
        this.replica = replica;
        this.files = SnapshotSource.in(store);
    }

    ByteString answer(ByteString request) throws IOException {
        Decoder in = new Decoder(request.toByteArray());
        byte kind = in.getByte();
        return UnsafeByteOperations.unsafeWrap(
                switch (kind) {
                    case BEGIN -> begin(in.getString());
                    case READ -> read(find(in.getUuid()), in.getString(), in.getLong(), in.getInt());
                    case END -> end(find(in.getUuid()));
                    default -> throw new IOException("There is no request of kind " + kind);
                });
    }

    /** Ends the leases that have been idle too long, and returns the last entry that no client still needs. */
    public long lastUnneeded(List<MemberInfo> members) {
        long last = Long.MAX_VALUE;
        for (SnapshotLease lease : List.copyOf(leases.values())) {
            if (lease.hasExpired()) {
                leases.remove(lease.client, lease);
                end(lease);
            }
            long reached = members.stream()
                    .filter(member -> member.name().equals(lease.client))
                    .mapToLong(MemberInfo::position)
                    .reduce(lease.copy.position().entry().getIndex(), Math::max);
            last = Math.min(last, reached);
        }
        return last;
    }

    private byte[] begin(String client) {
        SnapshotLease lease = new SnapshotLease(client, replica);
        SnapshotLease earlier = leases.put(client, lease);
        if (earlier != null) {
            end(earlier);
        }
        return new Encoder()
                .putUuid(lease.id)
                .putBytes(lease.copy.position().encode())
                .putMap(lease.copy.files().beginnings())
                .putMap(lease.copy.files().contents())
                .toBytes();
    }

    private byte[] read(SnapshotLease lease, String file, long offset, int length) throws IOException {
        if (length > SnapshotSource.MAX_BYTES
                || !lease.copy.files().beginnings().containsKey(file)) {
            throw new IOException("The copy has no such part");
        }
        lease.usedNs = System.nanoTime();
        return files.read(file, offset, length);
    }

    private static byte[] end(SnapshotLease lease) {
        lease.released.complete(null);
        return new byte[0];
    }

    private SnapshotLease find(UUID id) throws IOException {
        return leases.values().stream()
                .filter(lease -> lease.id.equals(id) && !lease.released.isDone())
                .findAny()
                .orElseThrow(() -> new IOException("The copy has been given up"));
    }
}
