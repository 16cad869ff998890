package io.lanner.spi.admin;

import io.lanner.api.QueueProperties;
import java.util.List;

/**
 * A topic.
 *
 * @param properties those of its subscriptions' queues, with the defaults filled in
 */
public record TopicInfo(String name, QueueProperties properties, List<Subscription> subscriptions) {
    /** One of its subscriptions, under its queue's name. */
    public record Subscription(String name, boolean durable, String selector, long messages, int consumers) {}
}
