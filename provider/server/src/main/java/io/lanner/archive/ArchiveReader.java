package io.lanner.archive;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.api.DeadLetter;
import io.lanner.api.Grant;
import io.lanner.api.InDoubt;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.spi.Address;
import io.lanner.spi.BodyType;
import io.lanner.spi.BranchId;
import io.lanner.spi.Encoder;
import io.lanner.spi.Envelope;
import io.lanner.spi.Headers;
import io.lanner.spi.Item;
import io.lanner.spi.MessageId;
import io.lanner.spi.Origins;
import io.lanner.spi.PasswordHash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads what an {@link ArchiveWriter} wrote. An error names the line. */
public final class ArchiveReader {
    /** Jackson's own limit on a string is below that of a message. */
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final JSON READER = JSON.std.with(JSON.Feature.PRESERVE_FIELD_ORDERING);

    private final Consumer<Item> items;
    private boolean begun;
    private boolean ended;
    private long messages;

    private ArchiveReader(Consumer<Item> items) {
        this.items = items;
    }

    public static void read(Path file, Consumer<Item> items) throws IOException {
        ArchiveReader reader = new ArchiveReader(items);
        int line = 1;
        try (JsonParser parser = PARSERS.createParser(file.toFile())) {
            while (parser.nextToken() != null) {
                line = parser.currentTokenLocation().getLineNr();
                new Fields(READER.anyFrom(parser)).readWhole(reader::take).ifPresent(reader.items);
            }
        } catch (JsonProcessingException e) {
            int where = e.getLocation() == null ? line : e.getLocation().getLineNr();
            throw new IOException(file + ", line " + where + ", is not valid JSON: " + e.getOriginalMessage(), e);
        } catch (IllegalArgumentException | MessageQueueException e) {
            throw new IOException(file + ", line " + line + ": " + e.getMessage(), e);
        }
        if (!reader.ended) {
            throw new IOException(file + " has been cut short: its last line is not the 'end' item.");
        }
    }

    private Optional<Item> take(Fields line) {
        String item = line.text("item");
        if (ended || begun == item.equals(ArchiveWriter.FORMAT)) {
            throw new IllegalArgumentException(
                    "An export has one '" + ArchiveWriter.FORMAT + "' item first, and 'end' last.");
        }
        if (!begun) {
            begin(line.number("version", Integer.MAX_VALUE));
        } else if (item.equals("end")) {
            end(line.number("messages", Long.MAX_VALUE));
        } else {
            return Optional.of(item(item, line));
        }
        return Optional.empty();
    }

    private void begin(long version) {
        if (version != ArchiveWriter.VERSION) {
            throw new IllegalArgumentException(
                    "It has version " + version + ", and this Lanner reads " + ArchiveWriter.VERSION + ".");
        }
        begun = true;
    }

    private void end(long expected) {
        if (messages != expected) {
            throw new IllegalArgumentException(
                    "It counts " + expected + " messages, but the file has " + messages + ".");
        }
        ended = true;
    }

    private Item item(String item, Fields line) {
        return switch (item) {
            case "manager" -> new Item.Settings(line.number("quota", QueueProperties.UNLIMITED));
            case "queue" -> destination(Address.queue(line.text("name")), line);
            case "topic" -> destination(Address.topic(line.text("name")), line);
            case "subscription" ->
                new Item.Subscription(
                        Address.topic(line.text("topic")),
                        line.textOrEmpty("clientId"),
                        line.text("name"),
                        line.flag("shared"),
                        line.textOrEmpty("selector"),
                        line.flag("noLocal"));
            case "outgoing" ->
                new Item.Outgoing(Address.queue(line.text("name")), line.text("machine"), line.flag("paused"), (int)
                        line.number("basePriority", Short.MIN_VALUE, Short.MAX_VALUE));
            case "user" -> user(line);
            case "branch" ->
                new Item.Branch(
                        BranchId.parse(line.text("xid")),
                        line.choice("state", InDoubt.State.class),
                        time(line, "since"),
                        "");
            case "message" -> message(line);
            default -> throw new IllegalArgumentException("'" + item + "' is no kind of item.");
        };
    }

    private static Item destination(Address address, Fields line) {
        Map<String, String> properties = new HashMap<>();
        line.map("properties").forEach((name, value) -> properties.put(String.valueOf(name), String.valueOf(value)));
        return new Item.Destination(
                address, QueueProperties.NONE.with(properties), time(line, "created"), time(line, "modified"));
    }

    private static Item user(Fields line) {
        List<Grant> grants = new ArrayList<>();
        for (Right right : Right.values()) {
            line.list(right.toString()).forEach(pattern -> grants.add(new Grant(right, String.valueOf(pattern))));
        }
        return new Item.User(line.text("name"), PasswordHash.decode(line.text("passwordHash")), grants);
    }

    private Item message(Fields line) {
        messages++;
        String suffix = line.textOrEmpty("suffix");
        Item.Home home = line.optional("subscription", String.class)
                .map(name -> new Item.Home(name, line.textOrEmpty("clientId"), suffix))
                .orElseGet(() -> new Item.Home(line.text("queue"), null, suffix));
        Item.History history = new Item.History(
                line.flag("transactional"),
                line.flag("firstInTransaction"),
                line.flag("lastInTransaction"),
                (int) line.number("hops", Byte.MAX_VALUE),
                count(line, "deliveries"),
                count(line, "failures"));
        Headers headers = headers(line);
        Envelope message = Envelope.of(headers, body(headers.bodyType(), line));
        return new Item.Message(
                home,
                message,
                history,
                line.nested("deadLetter", dead -> deadLetter(dead, message)),
                line.nested(
                        "branch",
                        held -> new Item.Held(BranchId.parse(held.text("xid")), held.choice("role", Item.Role.class))));
    }

    private static Headers headers(Fields line) {
        Object correlationId = TypedValues.fromJson(line.any("correlationId"));
        if (correlationId != null && !(correlationId instanceof String) && !(correlationId instanceof byte[])) {
            throw new IllegalArgumentException("A correlationId is a string or bytes.");
        }
        return new Headers(
                MessageId.parse(line.text("id")),
                (int) line.number("priority", Headers.MAX_PRIORITY),
                time(line, "expiration"),
                time(line, "deliveryTime"),
                time(line, "timestamp"),
                line.choice("bodyType", BodyType.class),
                new Fields(line.required("destination", Object.class)).readWhole(ArchiveReader::address),
                line.nested("replyTo", ArchiveReader::address),
                correlationId,
                line.optional("type", String.class).orElse(null),
                TypedValues.mapFromJson(line.map("properties")));
    }

    private static byte[] body(BodyType type, Fields line) {
        Encoder out = new Encoder();
        return switch (type) {
            case NONE -> out.toBytes();
            case TEXT ->
                out.putValue(line.optional("body", String.class).orElse(null)).toBytes();
            case BYTES, OBJECT -> Base64.getDecoder().decode(line.text("body"));
            case MAP -> out.putMap(TypedValues.mapFromJson(line.map("body"))).toBytes();
            case STREAM -> {
                List<?> values = line.required("body", List.class);
                values.forEach(value -> out.putValue(TypedValues.fromJson(value)));
                yield out.toBytes();
            }
        };
    }

    private static DeadLetter deadLetter(Fields dead, Envelope message) {
        return new DeadLetter(
                Origins.ofFormat1(dead.text("queue"), message),
                dead.choice("class", MessageClass.class),
                dead.textOrEmpty("reason"),
                count(dead, "attempts"),
                Optional.empty(),
                Optional.empty());
    }

    private static Address address(Fields address) {
        return new Address(address.choice("kind", Address.Kind.class), address.text("name"));
    }

    private static long time(Fields line, String name) {
        return line.number(name, Long.MAX_VALUE);
    }

    private static int count(Fields line, String name) {
        return (int) line.number(name, Integer.MAX_VALUE);
    }
}
