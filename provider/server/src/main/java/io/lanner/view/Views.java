package io.lanner.view;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.api.Grant;
import io.lanner.api.InDoubt;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.api.UserInfo;
import io.lanner.embedded.Maintenance;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.PeerInfo;
import io.lanner.spi.admin.QueueFigure;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.spi.admin.TopicInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Queues, topics, peers, members, branches and users as the fields that are shown of them. */
public final class Views {
    private Views() {}

    public static String json(Object value) {
        try {
            return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Map<String, @Nullable Object> fields(QueueStatus queue) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", queue.name());
        fields.put("role", word(queue.kind()));
        fields.put("state", word(queue.state()));
        fields.put("problem", queue.state().explanation());
        for (QueueFigure figure : QueueFigure.values()) {
            figure.field().ifPresent(name -> fields.put(name, shown(figure, queue)));
        }
        return fields;
    }

    public static Map<String, @Nullable Object> fields(TopicInfo topic) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", topic.name());
        fields.put("subscriptions", topic.subscriptions().size());
        fields.putAll(fields(topic.properties()));
        return fields;
    }

    public static Map<String, Object> fields(TopicInfo.Subscription subscription) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", subscription.name());
        fields.put("durable", subscription.durable());
        fields.put("selector", subscription.selector());
        fields.put("messages", subscription.messages());
        fields.put("consumers", subscription.consumers());
        return fields;
    }

    public static Map<String, Object> fields(MemberInfo member) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", member.name());
        fields.put("address", member.address());
        fields.put("role", word(member.role()));
        fields.put("working", member.role().isWorking());
        fields.put("entry", member.position());
        fields.put("lag", member.lag());
        return fields;
    }

    public static Map<String, Object> fields(PeerInfo peer) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", peer.name());
        fields.put("hosts", peer.hosts());
        fields.put("connected", peer.problem().isEmpty());
        fields.put("problem", peer.problem());
        return fields;
    }

    public static Map<String, @Nullable Object> fields(QueueInfo queue) {

        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", queue.name());
        fields.put("formatName", queue.formatName());
        fields.put("messages", queue.messages());
        fields.put("bytes", queue.bytes());
        fields.putAll(fields(queue.properties()));
        fields.put("journalMessages", queue.journalMessages());
        fields.put("journalBytes", queue.journalBytes());
        fields.put("subqueues", queue.subqueues());
        fields.put("created", queue.created().toString());
        fields.put("modified", queue.modified().toString());
        return fields;
    }

    public static Object limit(long kb) {
        return kb == QueueProperties.UNLIMITED ? "unlimited" : kb;
    }

    public static Map<String, Object> fields(InDoubt branch) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("xid", branch.xid());
        fields.put("state", word(branch.state()));
        fields.put("sent", branch.sent());
        fields.put("received", branch.received());
        fields.put("since", branch.since().toString());
        return fields;
    }

    public static Map<String, Object> fields(Maintenance.Report report) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("whole", report.isWhole());
        fields.put("destinations", report.destinations());
        fields.put("messages", report.messages());
        fields.put("damage", report.damage());
        fields.put("losses", report.losses());
        fields.put("risks", report.risks());
        fields.put("remarks", report.remarks());
        return fields;
    }

    public static Map<String, Object> fields(OutgoingInfo queue) {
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

    public static Map<String, Object> fields(UserInfo user) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", user.name());
        for (Right right : Right.values()) {
            fields.put(right.toString(), Grant.patterns(user.grants(), right));
        }
        return fields;
    }

    public static String grants(List<Grant> grants) {
        return grants.isEmpty()
                ? "do nothing"
                : grants.stream()
                        .map(grant -> grant.right() + " on '" + grant.pattern() + "'")
                        .collect(Collectors.joining(", "));
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** A quota is shown as it is set, and an age in seconds. */
    private static @Nullable Object shown(QueueFigure figure, QueueStatus queue) {
        if (figure == QueueFigure.QUOTA) {
            return limit(queue.quotaKb());
        }
        OptionalLong value = figure.read(queue, System.currentTimeMillis());
        long divisor = figure.unit() == QueueFigure.Unit.MILLISECONDS ? 1000 : 1;
        return value.isPresent() ? value.getAsLong() / divisor : null;
    }

    private static Map<String, Object> fields(QueueProperties properties) {
        Map<String, Object> fields = new LinkedHashMap<>(properties.asMap());
        fields.put("quota", limit(properties.quotaKb()));
        fields.put("journal", properties.journal());
        fields.put("journalQuota", limit(properties.journalQuotaKb()));
        fields.put("basePriority", properties.basePriority());
        fields.put("retryDelay", properties.retryDelay().toMillis());
        fields.put("maxDeliveries", properties.maxDeliveries());
        fields.put("paused", properties.paused());
        return fields;
    }
}
