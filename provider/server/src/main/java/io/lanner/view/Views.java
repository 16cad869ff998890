package io.lanner.cli;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.api.Grant;
import io.lanner.api.InDoubt;
import io.lanner.api.Message;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.ReceivedMessage;
import io.lanner.api.Right;
import io.lanner.api.UserInfo;
import io.lanner.embedded.Maintenance;
import java.io.IOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Messages and queues as the command line shows them. Bytes are in Base64, and an object is never deserialized. */
final class Views {
    private Views() {}

    static String json(Object value) throws IOException {
        return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(value);
    }

    static String body(ReceivedMessage received) throws IOException {
        Object body = received.message().body().orElse("");
        if (body instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return body instanceof String text ? text : json(body);
    }

    static Map<String, @Nullable Object> fields(ReceivedMessage received) {
        Message message = received.message();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", received.id());
        // As a string, since many JSON readers round a number of this size.
        fields.put("lookupId", Long.toString(received.lookupId()));
        fields.put("class", received.messageClass().name());
        fields.put("delivery", word(received.delivery()));
        fields.put("priority", message.priority());
        fields.put("sent", received.sent().toString());
        fields.put("abortCount", received.abortCount());
        fields.put("label", message.label());
        fields.put("correlationId", message.correlationId().orElse(null));
        fields.put("responseQueue", message.responseQueue().orElse(null));
        received.deadLetter()
                .ifPresent(dead -> fields.put(
                        "deadLetter",
                        new TreeMap<>(
                                Map.of("queue", dead.queue(), "reason", dead.reason(), "attempts", dead.attempts()))));
        fields.put("properties", new TreeMap<>(message.properties()));
        fields.put("bodyIsBase64", message.body().orElse("") instanceof byte[]);
        fields.put("body", message.body().orElse(null));
        return fields;
    }

    static Map<String, @Nullable Object> fields(QueueInfo queue) {
        QueueProperties properties = queue.properties();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", queue.name());
        fields.put("formatName", queue.formatName());
        fields.put("messages", queue.messages());
        fields.put("bytes", queue.bytes());
        fields.putAll(properties.asMap());
        fields.put("quota", limit(properties.quotaKb()));
        fields.put("journal", properties.journal());
        fields.put("journalQuota", limit(properties.journalQuotaKb()));
        fields.put("basePriority", properties.basePriority());
        fields.put("retryDelay", properties.retryDelay().toMillis());
        fields.put("maxDeliveries", properties.maxDeliveries());
        fields.put("journalMessages", queue.journalMessages());
        fields.put("journalBytes", queue.journalBytes());
        fields.put("subqueues", queue.subqueues());
        fields.put("created", queue.created().toString());
        fields.put("modified", queue.modified().toString());
        return fields;
    }

    static Object limit(long kb) {
        return kb == QueueProperties.UNLIMITED ? "unlimited" : kb;
    }

    /** Aligns cells in columns. */
    static String table(List<List<Object>> rows) {
        StringJoiner table = new StringJoiner(System.lineSeparator());
        String format = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).toString().length())
                        .max()
                        .orElse(0))
                .mapToObj(width -> "%-" + Math.max(1, width) + "s")
                .collect(Collectors.joining("  "));
        rows.forEach(row -> table.add(format.formatted(row.toArray()).stripTrailing()));
        return table.toString();
    }

    static Map<String, Object> fields(InDoubt branch) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("xid", branch.xid());
        fields.put("state", word(branch.state()));
        fields.put("sent", branch.sent());
        fields.put("received", branch.received());
        return fields;
    }

    static Map<String, Object> fields(Maintenance.Report report) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("whole", report.isWhole());
        fields.put("destinations", report.destinations());
        fields.put("messages", report.messages());
        fields.put("damage", report.damage());
        fields.put("losses", report.losses());
        fields.put("remarks", report.remarks());
        return fields;
    }

    static Map<String, Object> fields(OutgoingInfo queue) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", queue.name());
        fields.put("peer", queue.peer());
        fields.put("state", word(queue.state()));
        fields.put("problem", queue.problem());
        fields.put("basePriority", queue.basePriority());
        fields.put("messages", queue.messages());
        fields.put("inTransit", queue.inTransit());
        fields.put("taken", queue.departures().received());
        fields.put("refused", queue.departures().deadLettered());
        fields.put("expired", queue.departures().expired());
        fields.put("bytes", queue.bytes());
        return fields;
    }

    static Map<String, Object> fields(UserInfo user) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", user.name());
        for (Right right : Right.values()) {
            fields.put(right.toString(), Grant.patterns(user.grants(), right));
        }
        return fields;
    }

    static String grants(List<Grant> grants) {
        return grants.isEmpty()
                ? "do nothing"
                : grants.stream()
                        .map(grant -> grant.right() + " on '" + grant.pattern() + "'")
                        .collect(Collectors.joining(", "));
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
