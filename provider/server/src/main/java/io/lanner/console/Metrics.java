package io.lanner.console;

import io.lanner.api.ErrorCode;
import io.lanner.api.ManagerInfo;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MemoryStatus;
import io.lanner.spi.admin.QueueFigure;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.view.Views;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** One scrape. It has a registry of its own, so that it shows only what its user may see, and no queue that is gone. */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final Path directory;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final long nowMs = System.currentTimeMillis();

    Metrics(Path directory) {
        this.directory = directory;
    }

    /** Shows a member that does not lead, and so has no queues. */
    String scrape(MemberInfo own) throws IOException {
        addDisk();
        add(own);
        return registry.scrape();
    }

    String scrape(QueueManager manager) throws IOException {
        Operator operator = new Operator(manager);
        addDisk();
        addManager(manager);
        operator.members().forEach(this::add);
        operator.memory().forEach(this::add);
        // A temporary queue's name would make a new series each time.
        operator.statuses().stream()
                .filter(queue -> queue.kind() != QueueStatus.Kind.TEMPORARY)
                .forEach(this::add);
        return registry.scrape();
    }

    private void addDisk() throws IOException {
        gauge(
                "lanner.disk.free.bytes",
                "The room on the data directory's disk",
                Tags.empty(),
                Files.getFileStore(directory).getUsableSpace());
    }

    private void add(MemberInfo member) {
        Tags tags = Tags.of("member", member.name());
        gauge(
                "lanner.member.leader",
                "1 if it leads its cluster",
                tags,
                member.role() == MemberInfo.Role.LEADER ? 1 : 0);
        gauge(
                "lanner.member.working",
                "1 if it leads or follows",
                tags,
                member.role().isWorking() ? 1 : 0);
        gauge("lanner.member.lag.entries", "The confirmed entries that it lacks", tags, member.lag());
    }

    private void add(MemoryStatus pool) {
        Tags tags = Tags.of("pool", pool.pool());
        gauge("lanner.memory.used.bytes", "What its holders have of a pool of memory", tags, pool.usedBytes());
        gauge("lanner.memory.limit.bytes", "The most that a pool may have", tags, pool.limitBytes());
        // Connections can have the same name, and a series must not come twice.
        pool.holders().stream()
                .collect(Collectors.toMap(MemoryStatus.Holder::name, MemoryStatus.Holder::bytes, Long::sum))
                .forEach((name, bytes) -> gauge(
                        "lanner.memory.holder.bytes",
                        "What one of a pool's largest holders has",
                        tags.and("holder", name),
                        bytes));
    }

    private void addManager(QueueManager manager) {
        ManagerInfo info = manager.info();
        gauge("lanner.stored.bytes", "What counts toward the queue manager's quota", Tags.empty(), info.bytes());
        gauge(
                "lanner.warnings",
                "How many warnings the queue manager has",
                Tags.empty(),
                info.warnings().size());
        try {
            long old = manager.inDoubt().stream()
                    .filter(branch -> branch.isOverdue(Instant.ofEpochMilli(nowMs)))
                    .count();
            gauge(
                    "lanner.transactions.in.doubt",
                    "XA branches that have been prepared for over a minute",
                    Tags.empty(),
                    old);
        } catch (MessageQueueException e) {
            if (e.errorCode() != ErrorCode.MQ_ERROR_ACCESS_DENIED) {
                throw e;
            }
        }
    }

    private void add(QueueStatus queue) {
        Tags tags = Tags.of("queue", queue.name(), "kind", Views.word(queue.kind()));
        for (QueueFigure figure : QueueFigure.values()) {
            figure.metric().ifPresent(name -> add(name, figure, tags, queue));
        }
    }

    private void add(String name, QueueFigure figure, Tags tags, QueueStatus queue) {
        OptionalLong value = figure.read(queue, nowMs);
        switch (figure.unit()) {
            case COUNT, BYTES -> value.ifPresent(present -> gauge(name, figure.description(), tags, present));
            case MILLISECONDS -> gauge(name, figure.description(), tags, value.orElse(0) / 1000);
            // A counter holds its object weakly, and a constant is never collected.
            case TOTAL ->
                FunctionCounter.builder(name, figure, each -> value.orElse(0))
                        .description(figure.description())
                        .tags(tags)
                        .register(registry);
        }
    }

    private void gauge(String name, String description, Tags tags, long value) {
        Gauge.builder(name, () -> value).description(description).tags(tags).register(registry);
    }
}
