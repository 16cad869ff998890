package io.lanner.install.common;

import io.lanner.Lanner;
import io.lanner.api.InDoubt;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.config.LocalSocket;
import io.lanner.config.RemoteUrl;
import io.lanner.config.UrlParameters;
import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.Maintenance;
import io.lanner.spi.export.Item;
import io.lanner.support.Variables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * What a server's queue manager still holds when the adapter is to be removed. Finding that out changes nothing.
 *
 * @param location the manager's directory, or its URL without the parameters
 * @param found false if there is no store in that directory
 * @param prepared how many XA branches wait for their transaction manager
 */
public record RemainingData(String location, boolean found, long messages, long prepared) {
    public static final String URL_PROPERTY = "lanner.url";

    private static final String EMBEDDED = "embedded:";

    /** A running manager always has branches between their two phases, and those are gone within this time. */
    private static final Duration COMMIT_TIME = Duration.ofSeconds(3);

    /**
     * Finds the queue manager as the adapter does.
     *
     * @param systemProperties the server's
     * @param usualDirectory where the manager is if nothing names another
     * @param started what the server logs when it has started the adapter
     * @throws IOException if it cannot be found or read, or holds a branch that only the adapter could complete
     */
    public static RemainingData check(
            Map<String, String> systemProperties, Path usualDirectory, ServerLog log, String started)
            throws IOException {
        String configured = systemProperties.getOrDefault(URL_PROPERTY, "").strip();
        String unknown = "Cannot tell whether Lanner holds a prepared transaction. ";
        RemainingData remainingData;
        try {
            Optional<String> url = configured.isEmpty()
                    ? Variables.url(System.getenv())
                    : Optional.of(new Expressions(systemProperties).resolve(configured));
            if (url.filter(given -> UrlParameters.location(given).contains("${"))
                    .isPresent()) {
                url = Optional.of(Variables.url(System.getenv())
                        .orElseThrow(
                                () -> new IOException(unknown + "Its URL has an expression that only the server can"
                                        + " resolve. Set " + Variables.URL + " to its value, and uninstall again.")));
            }
            if (url.isEmpty() && !DataDirectory.hasStore(usualDirectory) && log.mentions(started)) {
                throw new IOException(
                        unknown + "It has run, but has no data in " + usualDirectory + ". Set " + Variables.URL
                                + " to the server's queue manager, as in embedded:DIRECTORY, and uninstall again.");
            }
            remainingData = at(url.orElse(UrlParameters.urlOf(EMBEDDED, usualDirectory)));
        } catch (MessageQueueException e) {
            throw new IOException(unknown + e.getMessage(), e);
        }
        if (remainingData.prepared > 0) {
            throw new IOException("Lanner holds " + count(remainingData.prepared, "prepared transaction branch", "es")
                    + " in " + remainingData.location
                    + ", which the server could not complete without it. Run the server"
                    + " until it has recovered, or see 'lanner.jar transaction list'. Then uninstall again.");
        }
        return remainingData;
    }

    /** Returns a number with its noun, which has an ending in the plural. */
    public static String count(long number, String noun, String ending) {
        return number + " " + noun + (number == 1 ? "" : ending);
    }

    /** Returns a sentence for the operator. */
    public String remark() {
        return found
                ? "Lanner's data stays in " + location + ", with " + count(messages, "message", "s") + "."
                : "Lanner has no data in " + location + ".";
    }

    private static RemainingData at(String url) {
        String location = UrlParameters.location(url);
        if (RemoteUrl.isRemote(location)) {
            return running(location, url);
        }
        if (!UrlParameters.hasScheme(location, EMBEDDED)) {
            return new RemainingData(location, false, 0, 0);
        }
        Path directory = UrlParameters.directory(location.substring(EMBEDDED.length()), Path.of(""));
        if (!DataDirectory.hasStore(directory)) {
            return new RemainingData(directory.toString(), false, 0, 0);
        }
        return new LocalSocket(directory).isServed()
                ? running(directory.toString(), UrlParameters.urlOf(RemoteUrl.LOCAL, directory))
                : stopped(directory);
    }

    private static RemainingData running(String location, String url) {
        try (QueueManager manager = Lanner.connect(url)) {
            List<String> prepared = new ArrayList<>(preparedIn(manager));
            Instant deadline = Instant.now().plus(COMMIT_TIME);
            while (!prepared.isEmpty() && Instant.now().isBefore(deadline)) {
                LockSupport.parkNanos(COMMIT_TIME.dividedBy(30).toNanos());
                prepared.retainAll(preparedIn(manager));
            }
            long messages = new Operator(manager)
                    .statuses().stream()
                            .mapToLong(queue -> queue.counts().messages())
                            .sum();
            return new RemainingData(location, true, messages, prepared.size());
        }
    }

    private static List<String> preparedIn(QueueManager manager) {
        return manager.inDoubt().stream()
                .filter(branch -> branch.state() == InDoubt.State.PREPARED)
                .map(InDoubt::xid)
                .toList();
    }

    private static RemainingData stopped(Path directory) {
        List<Item> prepared = new ArrayList<>();
        Maintenance.Report store = Maintenance.read(directory, item -> {
            if (item instanceof Item.Branch branch && branch.state() == InDoubt.State.PREPARED) {
                prepared.add(branch);
            }
        });
        return new RemainingData(directory.toString(), true, store.messages(), prepared.size());
    }
}
