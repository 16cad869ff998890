package io.lanner.archive;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.api.DeadLetter;
import io.lanner.api.Grant;
import io.lanner.api.Right;
import io.lanner.spi.Address;
import io.lanner.spi.BodyType;
import io.lanner.spi.Decoder;
import io.lanner.spi.Headers;
import io.lanner.spi.Item;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes items as JSON Lines. Fields that have their default value are left out. */
public final class ArchiveWriter implements Consumer<Item> {
    static final String FORMAT = "lanner-export";
    static final int VERSION = 1;

    private static final JSON WRITER =
            JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).without(JSON.Feature.FLUSH_AFTER_WRITE_VALUE);

    private final OutputStream out;
    private long messages;

    public ArchiveWriter(OutputStream out) {
        this.out = out;
        write(line(FORMAT).with("version", VERSION));
    }

    @Override
    public void accept(Item item) {
        if (item instanceof Item.Message message) {
            messages++;
            write(describe(message));
        } else if (item instanceof Item.Destination destination) {
            write(line(destination.address().isTopic() ? "topic" : "queue")
                    .with("name", destination.address().name())
                    .with("properties", destination.properties().asMap())
                    .with("created", destination.createdMs())
                    .with("modified", destination.modifiedMs()));
        } else if (item instanceof Item.Subscription subscription) {
            write(line("subscription")
                    .with("topic", subscription.topic().name())
                    .with("clientId", subscription.clientId())
                    .with("name", subscription.name())
                    .with("shared", subscription.shared())
                    .with("selector", subscription.selector())
                    .with("noLocal", subscription.noLocal()));
        } else if (item instanceof Item.Outgoing outgoing) {
            write(line("outgoing")
                    .with("name", outgoing.destination().name())
                    .with("machine", outgoing.machine())
                    .with("paused", outgoing.paused())
                    .with("basePriority", outgoing.basePriority()));
        } else if (item instanceof Item.User user) {
            Line line = line("user")
                    .with("name", user.name())
                    .with("passwordHash", user.password().encode());
            Arrays.stream(Right.values())
                    .forEach(right -> line.with(right.toString(), Grant.patterns(user.grants(), right)));
            write(line);
        } else if (item instanceof Item.Branch branch) {
            write(line("branch")
                    .with("xid", branch.id().toString())
                    .with("state", branch.state())
                    .with("since", branch.sinceMs()));
        } else if (item instanceof Item.Settings settings) {
            write(line("manager").with("quota", settings.quotaKb()));
        }
    }

    /** Writes the last line, without which the file counts as cut short. */
    public void finish() throws IOException {
        write(line("end").with("messages", messages));
        out.flush();
    }

    private static Line describe(Item.Message item) {
        Item.Home home = item.home();
        Item.History history = item.history();
        Headers headers = item.message().headers();
        Line line = line("message")
                .with(home.clientId() == null ? "queue" : "subscription", home.name())
                .with("clientId", home.clientId() == null ? "" : home.clientId())
                .with("suffix", home.suffix())
                .with("id", headers.id().toString())
                .with("priority", headers.priority())
                .with("timestamp", headers.timestamp())
                .with("deliveryTime", headers.deliveryTime())
                .with("expiration", headers.expiration())
                .withExact("destination", describe(headers.destination()))
                .withExact("replyTo", headers.replyTo() == null ? null : describe(headers.replyTo()))
                .withExact("correlationId", TypedValues.toJson(headers.correlationId()))
                .withExact("type", headers.type())
                .with("properties", TypedValues.mapToJson(headers.properties()))
                .with("transactional", history.transactional())
                .with("firstInTransaction", history.first())
                .with("lastInTransaction", history.last())
                .with("hops", history.hops())
                .with("deliveries", history.deliveries())
                .with("failures", history.failures());
        DeadLetter dead = item.deadLetter();
        if (dead != null) {
            line.with(
                    "deadLetter",
                    new Line()
                            .with("queue", dead.queue())
                            .with("class", dead.messageClass())
                            .with("reason", dead.reason())
                            .with("attempts", dead.attempts())
                            .fields);
        }
        Item.Held held = item.held();
        if (held != null) {
            line.with("branch", new Line().with("xid", held.branch().toString()).with("role", held.role()).fields);
        }
        return line.with("bodyType", headers.bodyType())
                .withExact("body", body(headers.bodyType(), item.message().body()));
    }

    private static Map<String, Object> describe(Address address) {
        return new Line().with("kind", address.kind()).with("name", address.name()).fields;
    }

    private static @Nullable Object body(BodyType type, byte[] body) {
        return switch (type) {
            case NONE -> null;
            case TEXT -> new Decoder(body).getValue();
            case BYTES, OBJECT -> Base64.getEncoder().encodeToString(body);
            case MAP -> TypedValues.mapToJson(new Decoder(body).getMap());
            case STREAM ->
                new Decoder(body).getValues().stream().map(TypedValues::toJson).toList();
        };
    }

    private static Line line(String item) {
        return new Line().with("item", item);
    }

    private void write(Line line) {
        try {
            out.write(WRITER.asBytes(line.fields));
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Line {
        private static final Set<Object> DEFAULTS = Set.of("", false, 0, 0L, Map.of(), List.of());

        final Map<String, Object> fields = new LinkedHashMap<>();

        Line with(String name, Object value) {
            Object json = value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value;
            return withExact(name, DEFAULTS.contains(json) ? null : json);
        }

        /** Leaves out only a null, for a field where an empty value means something else. */
        Line withExact(String name, @Nullable Object value) {
            if (value != null) {
                fields.put(name, value);
            }
            return this;
        }
    }
}
