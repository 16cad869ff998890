package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.api.QueueInfo;
import io.lanner.spi.message.Address;
import io.lanner.support.Causes;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells the directory of this manager's public queues: of each change at once, and of all of them at each connection. */
final class Publisher {
    private static final Logger LOG = System.getLogger(Publisher.class.getName());
    private static final int ENTRIES_PER_CALL = 256;

    private final Engine engine;
    private final @Nullable PortLink directory;

    /** The local paths that it has not been told about. */
    private final Set<Address> changed = new LinkedHashSet<>();

    /** One call at a time, so that an older state never follows a newer. */
    private CompletableFuture<Void> last = Futures.done();

    private boolean started;
    private String problem = "";

    Publisher(Engine engine, @Nullable PortLink directory) {
        this.engine = engine;
        this.directory = directory;
    }

    void start() {
        started = true;
    }

    Optional<String> warning() {
        return Optional.of(problem).filter(text -> !text.isEmpty());
    }

    void changed(Queue queue) {
        if (started && directory != null && Catalog.isPublic(queue)) {
            changed.add(queue.address);
        }
    }

    /** Publishes what a stored change has altered. A directory that is away fails nothing: it catches up when it is back. */
    CompletableFuture<Void> after(CompletableFuture<Void> stored) {
        return changed.isEmpty()
                ? stored
                : stored.thenCompose(done -> engine.guard.serve(() -> inTurn(this::publishChanged)));
    }

    void publishAll() {
        Futures.forget(inTurn(link -> link.call(port -> port.admin().listPublic())
                .thenCompose(listed -> engine.guard.serve(() -> {
                    listed.stream()
                            .map(entry -> FormatName.parse(entry.name()))
                            .filter(path -> Names.isSame(
                                    path.location(), engine.identity().name()))
                            .forEach(path -> changed.add(Address.of(path.asLocalPath())));
                    engine.catalog.publicQueues().forEach(this::changed);
                    problem = "";
                    return publishChanged(link);
                }))));
    }

    private CompletableFuture<Void> inTurn(Function<PortLink, CompletableFuture<Void>> step) {
        PortLink link = requireNonNull(directory);
        last = last.thenCompose(done -> engine.guard.serve(() -> step.apply(link)))
                .exceptionally(failure -> {
                    engine.guard.run(() -> failed(link, failure));
                    return null;
                });
        return last;
    }

    private CompletableFuture<Void> publishChanged(PortLink link) {
        if (changed.isEmpty()) {
            return Futures.done();
        }
        List<QueueInfo> queues = new ArrayList<>();
        List<String> deleted = new ArrayList<>();
        for (Address path : changed.stream().limit(ENTRIES_PER_CALL).toList()) {
            changed.remove(path);
            engine.catalog
                    .find(path)
                    .ifPresentOrElse(
                            queue -> queues.add(engine.catalog.describe(queue, false)),
                            () -> deleted.add(engine.identity().name() + "\\"
                                    + FormatName.parse(path.name()).queue()));
        }
        return link.call(port -> port.publish(queues, deleted))
                .thenCompose(done -> engine.guard.serve(() -> publishChanged(link)));
    }

    private void failed(PortLink link, Throwable failure) {
        String now = "The directory, peer " + link.name + ", has not been told of changes to public queues. "
                + Causes.of(failure).getMessage();
        if (!now.equals(problem)) {
            LOG.log(Level.WARNING, now);
        }
        problem = now;
    }
}
