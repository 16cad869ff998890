package io.lanner.install.wildfly;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The adapter in the directory that WildFly scans, where it answers with marker files. */
final class DeploymentFolder {
    private static final Pattern OWN_REASON = Pattern.compile("Lanner cannot start\\..*");

    private final Path directory;
    private final Path archive;

    DeploymentFolder(Path directory) {
        this.directory = directory;
        this.archive = directory.resolve(Adapter.FILE);
    }

    boolean hasAdapter() {
        return Files.exists(archive);
    }

    boolean deploys(Adapter adapter) throws IOException {
        return adapter.isAt(archive) && !isMarked("failed") && !isMarked("undeployed");
    }

    void put(Adapter adapter) throws IOException {
        // The scanner ignores this name, and so never sees half an archive.
        Path staged = adapter.writeTo(marker("new"));
        Files.move(staged, archive, StandardCopyOption.ATOMIC_MOVE);
    }

    void remove() throws IOException {
        Files.delete(archive);
        for (String state : List.of("deployed", "failed", "undeployed")) {
            Files.deleteIfExists(marker(state));
        }
    }

    /** Waits for a running server's verdict. */
    void awaitDeployment() throws IOException {
        String purpose = "deploy " + archive;
        Instant deadline = Instant.now().plus(Workspace.TIMEOUT);
        try (WatchService watcher = directory.getFileSystem().newWatchService()) {
            directory.register(watcher, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_MODIFY);
            while (!isMarked("deployed")) {
                if (isMarked("failed") && Files.size(marker("failed")) > 0) {
                    throw Workspace.failure(purpose, reason(Files.readString(marker("failed"))));
                }
                WatchKey key =
                        watcher.poll(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS);
                if (key == null) {
                    throw Workspace.failure(purpose, "WildFly has not taken it up. See the server's log.");
                }
                key.pollEvents();
                key.reset();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Workspace.failure(purpose, "Interrupted.");
        }
    }

    /** Lanner's own sentence, where there is one, lies deep in WildFly's chain of causes. */
    private static String reason(String verdict) {
        Matcher own = OWN_REASON.matcher(verdict);
        return own.find() ? own.group() : verdict;
    }

    /** A marker that is older than the archive speaks of an earlier one, and a missing one has the time 0. */
    private boolean isMarked(String state) {
        return marker(state).toFile().lastModified() >= archive.toFile().lastModified();
    }

    private Path marker(String state) {
        return directory.resolve(Adapter.FILE + "." + state);
    }
}
