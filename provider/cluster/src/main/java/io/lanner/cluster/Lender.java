package io.lanner.cluster;

import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.store.Origin;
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
 * Lets other members copy this one's store, straight from its files. {@link Borrower} is the other end. Thread-safe.
 *
 * <pre>
 * 'B' borrower:value                                   → loan:16 bookmark:bytes lengths:map contents:map
 * 'R' loan:16 file:value offset:8 length:4             → the bytes
 * 'E' loan:16                                          → nothing
 * </pre>
 */
final class Lender {
    static final byte BEGIN = 'B';
    static final byte READ = 'R';
    static final byte END = 'E';

    /** After its last read a borrower checks the copy, starts, and catches up with what was written meanwhile. */
    private static final Duration IDLE_LIFE = Duration.ofMinutes(2);

    /** That takes it two readings of the copy, so a loan lasts longer by a second for each of these. */
    private static final long BYTES_PER_SECOND = 10 << 20;

    private static final class Loan {
        final String borrower;
        final CompletableFuture<Void> released = new CompletableFuture<>();
        final Replica.Copy copy;
        final UUID id = UUID.randomUUID();
        volatile long usedNs = System.nanoTime();

        Loan(String borrower, Replica replica) {
            this.borrower = borrower;
            this.copy = replica.copy(released);
        }

        boolean hasRunOut() {
            return System.nanoTime() - usedNs
                    > IDLE_LIFE
                            .plusSeconds(copy.files().bytes() / BYTES_PER_SECOND)
                            .toNanos();
        }
    }

    private final Replica replica;
    private final Origin files;

    /** By borrower, since one that begins again has given up its earlier copy. */
    private final Map<String, Loan> loans = new ConcurrentHashMap<>();

    Lender(Replica replica, Path store) {
        this.replica = replica;
        this.files = Origin.in(store);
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

    /** Ends the loans that have been idle too long, and returns the last entry that no borrower still needs. */
    long lastUnneeded(List<MemberInfo> members) {
        long last = Long.MAX_VALUE;
        for (Loan loan : List.copyOf(loans.values())) {
            if (loan.hasRunOut()) {
                loans.remove(loan.borrower, loan);
                end(loan);
            }
            long reached = members.stream()
                    .filter(member -> member.name().equals(loan.borrower))
                    .mapToLong(MemberInfo::position)
                    .reduce(loan.copy.bookmark().entry().getIndex(), Math::max);
            last = Math.min(last, reached);
        }
        return last;
    }

    private byte[] begin(String borrower) {
        Loan loan = new Loan(borrower, replica);
        Loan earlier = loans.put(borrower, loan);
        if (earlier != null) {
            end(earlier);
        }
        return new Encoder()
                .putUuid(loan.id)
                .putBytes(loan.copy.bookmark().encode())
                .putMap(loan.copy.files().beginnings())
                .putMap(loan.copy.files().contents())
                .toBytes();
    }

    private byte[] read(Loan loan, String file, long offset, int length) throws IOException {
        if (length > Origin.MAX_BYTES || !loan.copy.files().beginnings().containsKey(file)) {
            throw new IOException("The copy has no such part");
        }
        loan.usedNs = System.nanoTime();
        return files.read(file, offset, length);
    }

    private static byte[] end(Loan loan) {
        loan.released.complete(null);
        return new byte[0];
    }

    private Loan find(UUID id) throws IOException {
        return loans.values().stream()
                .filter(loan -> loan.id.equals(id) && !loan.released.isDone())
                .findAny()
                .orElseThrow(() -> new IOException("The copy has been given up"));
    }
}
