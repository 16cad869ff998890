package io.lanner.cluster;

import static java.util.Objects.requireNonNull;

import io.lanner.config.MemberAddress;
import io.lanner.spi.admin.Snapshot;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.ratis.client.RaftClient;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** Copies another member's store, over Ratis's own connection. {@link Lender} is the other end. */
final class Borrower implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Borrower.class.getName());
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Seat seat;
    private final MemberAddress lender;
    private final RaftClient client;
    private final Signal signal;

    Borrower(Seat seat, Sighting lender, Signal signal) {
        this.seat = seat;
        this.lender = lender.member();
        this.client = RaftOptions.client(seat, lender.group(), lender.member(), PATIENCE);
        this.signal = signal;
    }

    /** Has the leader commit an entry, and returns its index. */
    long commitBarrier() throws IOException {
        return Replies.checked(client.io().send(Message.valueOf(EntryWriter.barrier())))
                .getLogIndex();
    }

    /** Leaves a checked copy for the member's files to install, if it goes far enough. */
    void copy(Predicate<Bookmark> goesFarEnough) throws IOException {
        Decoder in = new Decoder(ask(new Encoder().putByte(Lender.BEGIN).putValue(seat.name())));
        UUID loan = in.getUuid();
        Bookmark bookmark = Bookmark.decode(in.getBytes());
        Snapshot snapshot = new Snapshot(values(in.getMap(), Long.class), values(in.getMap(), byte[].class));
        if (!goesFarEnough.test(bookmark)) {
            end(loan);
            throw new IOException("Member " + lender.name() + " has not applied enough of the log yet");
        }
        LOG.log(Level.INFO, "Copying " + (snapshot.bytes() / 1024 + 1) + " KB from member " + lender.name() + ".");
        seat.files().receiveCopy(seat.name(), snapshot, (file, offset, length) -> read(loan, file, offset, length));
        end(loan);
    }

    @Override
    public void close() throws IOException {
        client.close();
    }

    private byte[] read(UUID loan, String file, long offset, int length) throws IOException {
        if (signal.isClosing()) {
            throw new InterruptedIOException("The member is stopping");
        }
        return ask(new Encoder()
                .putByte(Lender.READ)
                .putUuid(loan)
                .putValue(file)
                .putLong(offset)
                .putInt(length));
    }

    private void end(UUID loan) {
        try {
            ask(new Encoder().putByte(Lender.END).putUuid(loan));
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "The loan is left to run out", e);
        }
    }

    /** A stale read, since the lender may be a leader that has no majority until this member has caught up. */
    private byte[] ask(Encoder request) throws IOException {
        Message message = Message.valueOf(ByteString.copyFrom(request.toBytes()));
        return Replies.checked(client.io().sendStaleRead(message, RaftLog.INVALID_LOG_INDEX, RaftNames.id(lender)))
                .getMessage()
                .getContent()
                .toByteArray();
    }

    private static <T> Map<String, T> values(Map<String, @Nullable Object> map, Class<T> type) {
        Map<String, T> values = new TreeMap<>();
        map.forEach((file, value) -> values.put(file, type.cast(requireNonNull(value))));
        return values;
    }
}
