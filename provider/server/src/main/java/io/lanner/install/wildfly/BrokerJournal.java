package io.lanner.install.wildfly;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.lanner.store.file.Directories;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.activemq.artemis.core.io.nio.NIOSequentialFileFactory;
import org.apache.activemq.artemis.core.journal.PreparedTransactionInfo;
import org.apache.activemq.artemis.core.journal.RecordInfo;
import org.apache.activemq.artemis.core.journal.impl.JournalImpl;

/**
 * The files of WildFly's own broker, which tell what it holds while it is stopped. Of Artemis's records it reads only these:
 *
 * <pre>
 * 21 a queue, under its id         its name, its address   (each an int of bytes, then UTF-16LE)
 * 32 a message is in a queue       the queue's id          (under the message's id)
 * 33 and has been acknowledged     the queue's id
 * 39 a paged one is acknowledged   the queue's id, the page's number, the message's place
 * 42 a whole page is               the queue's id, the page's number
 * </pre>
 */
record BrokerJournal(Path bindings, Path journal, Path paging) {
    private static final byte QUEUE = 21;
    private static final byte REFERENCE = 32;
    private static final byte ACKNOWLEDGED = 33;
    private static final byte PAGED_ACKNOWLEDGED = 39;
    private static final byte PAGE_COMPLETE = 42;

    private record Queue(long id, String name, String address) {}

    /** A message's id or a page's number, in one queue. */
    private record Position(long queue, long number) {}

    /** @param scratch a directory for copies, since loading a journal also repairs it */
    BrokerBacklog read(Path scratch) throws IOException {
        List<PreparedTransactionInfo> prepared = new ArrayList<>();
        List<Queue> queues = load(bindings, "activemq-bindings", "bindings", scratch, new ArrayList<>()).stream()
                .filter(record -> record.userRecordType == QUEUE)
                .map(BrokerJournal::queue)
                .toList();
        Set<Position> waiting = new HashSet<>();
        Set<Position> completePages = new HashSet<>();
        Map<Position, Long> acknowledgedInPage = new HashMap<>();
        for (RecordInfo record : load(journal, "activemq-data", "amq", scratch, prepared)) {
            ByteBuffer data = ByteBuffer.wrap(record.data);
            switch (record.userRecordType) {
                case REFERENCE -> waiting.add(new Position(data.getLong(), record.id));
                case ACKNOWLEDGED -> waiting.remove(new Position(data.getLong(), record.id));
                case PAGED_ACKNOWLEDGED ->
                    acknowledgedInPage.merge(new Position(data.getLong(), data.getLong()), 1L, Long::sum);
                case PAGE_COMPLETE -> completePages.add(new Position(data.getLong(), data.getLong()));
                default -> {}
            }
        }

        Map<Long, Long> byQueue = new HashMap<>();
        waiting.forEach(message -> byQueue.merge(message.queue(), 1L, Long::sum));
        Map<String, Map<Long, Long>> pages = pagesByAddress();
        Map<String, Long> messages = new HashMap<>();
        for (Queue queue : queues) {
            messages.put(queue.name(), byQueue.getOrDefault(queue.id(), 0L));
            pages.getOrDefault(queue.address(), Map.of()).forEach((number, size) -> {
                Position page = new Position(queue.id(), number);
                if (!completePages.contains(page)) {
                    messages.merge(
                            queue.name(), Math.max(0, size - acknowledgedInPage.getOrDefault(page, 0L)), Long::sum);
                }
            });
        }
        return new BrokerBacklog(
                messages,
                queues.stream()
                        .filter(queue -> BrokerBacklog.isSubscription(queue.name(), queue.address()))
                        .map(Queue::name)
                        .toList(),
                prepared.size());
    }

    private static List<RecordInfo> load(
            Path directory, String prefix, String extension, Path scratch, List<PreparedTransactionInfo> prepared)
            throws IOException {
        List<Path> files = filesIn(directory, "." + extension);
        List<RecordInfo> records = new ArrayList<>();
        if (files.isEmpty()) {
            return records;
        }
        Directories.delete(scratch);
        Files.createDirectories(scratch);
        long fileSize = 0;
        for (Path file : files) {
            fileSize = Math.max(fileSize, Files.size(Files.copy(file, scratch.resolve(file.getFileName()))));
        }
        JournalImpl copy = new JournalImpl(
                (int) fileSize, 2, 2, 0, 0, new NIOSequentialFileFactory(scratch.toFile(), 1), prefix, extension, 1);
        try {
            copy.start();
            try {
                copy.load(records, prepared, (transaction, added, deleted) -> {}, false);
            } finally {
                copy.stop();
            }
        } catch (Exception e) {
            throw new IOException(
                    "Cannot tell whether WildFly's own broker holds messages, since " + directory + " cannot be read ("
                            + e + ").",
                    e);
        }
        return records;
    }

    /** Returns how many messages each page file has, by its number. */
    private Map<String, Map<Long, Long>> pagesByAddress() throws IOException {
        Map<String, Map<Long, Long>> addresses = new HashMap<>();
        for (Path directory : filesIn(paging, "")) {
            Path label = directory.resolve("address.txt");
            if (Files.exists(label)) {
                Map<Long, Long> pages =
                        addresses.computeIfAbsent(Files.readString(label).strip(), address -> new HashMap<>());
                for (Path page : filesIn(directory, ".page")) {
                    pages.put(Long.parseLong(page.getFileName().toString().replace(".page", "")), messagesIn(page));
                }
            }
        }
        return addresses;
    }

    /** Each message is an opening brace, an int of bytes, those bytes and a closing brace. */
    private static long messagesIn(Path page) throws IOException {
        long messages = 0;
        try (DataInputStream in = new DataInputStream(Files.newInputStream(page))) {
            while (in.read() == '{') {
                in.skipNBytes(in.readInt() + 1L);
                messages++;
            }
        } catch (EOFException torn) {
            // A crash cut the last one short, and the broker drops that too.
        }
        return messages;
    }

    private static Queue queue(RecordInfo record) {
        ByteBuffer data = ByteBuffer.wrap(record.data);
        return new Queue(record.id, text(data), text(data));
    }

    private static String text(ByteBuffer data) {
        byte[] bytes = new byte[data.getInt()];
        data.get(bytes);
        return new String(bytes, UTF_16LE);
    }

    private static List<Path> filesIn(Path directory, String ending) throws IOException {
        if (Files.notExists(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }
}
