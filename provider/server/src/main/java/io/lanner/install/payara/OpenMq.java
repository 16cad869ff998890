package io.lanner.install.payara;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.install.common.RemainingData;
import io.lanner.install.common.Workspace;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds out what a domain's OpenMQ holds, with OpenMQ's own tool, and changes nothing in the domain. */
final class OpenMq {
    /** Where a broker takes an administrator's commands. */
    record Login(String host, String port, String user, String password) {}

    private static final String STORE = "fs370";
    private static final String LOOPBACK = "127.0.0.1";
    private static final String PURPOSE = "find out whether OpenMQ holds messages";
    private static final String BROKER_READY = "[B1039]";

    /** A row of {@code list dst}, whose last columns are Count, Remote, UnAck, InDelay and Avg Size. */
    private static final Pattern DESTINATION =
            Pattern.compile("(?m)^(\\S+) +(?:Queue|Topic) .* (\\d+) +\\d+ +\\d+ +\\d+ +[\\d.E]+ *$");

    private static final Pattern PREPARED = Pattern.compile("(?m)^ *\\d+ +PREPARED ");

    /** The table of {@code list dur}. Names may have spaces, so its headings give the columns' widths. */
    private static final Pattern SUBSCRIPTIONS =
            Pattern.compile("(?m)^(Subscription Name +)(Client ID +)(Destination Name +)Durable ");

    private final Path home;
    private final PayaraDomain domain;
    private final Workspace workspace;

    /** The durable subscriptions in the stores that have been read, kept because reading one takes seconds. */
    private final Map<Path, List<String>> subscriptions = new TreeMap<>();

    OpenMq(Path payaraHome, PayaraDomain domain, Workspace workspace) {
        this.home = payaraHome.resolve("mq");
        this.domain = domain;
        this.workspace = workspace;
    }

    /** Throws if there is a message or a prepared branch that nothing would read once OpenMQ is disabled. */
    void checkEmpty() throws IOException {
        boolean remote = domain.brokerType().equals("REMOTE");
        List<String> held;
        if (domain.isBrokerDisabled() || !(remote || hasStoreElsewhere() || isStarted())) {
            held = inStores();
        } else if (remote || domain.isRunning()) {
            held = inDomainsBroker();
        } else {
            throw Workspace.failure(PURPOSE, "Its store is not in the domain's directory, so start the domain first.");
        }
        if (!held.isEmpty()) {
            throw new IOException("OpenMQ holds " + String.join(" and ", held) + ", which would be stranded. Let the"
                    + " running domain consume the messages and recover the branches, or move the messages to Lanner"
                    + " as 'Messages in OpenMQ' in docs/payara.md shows. Then install again.");
        }
    }

    /** Prefers a copy of the store even while that is in use, since {@code list dur} can fail on a broker inside Payara. */
    List<String> durableSubscriptions() throws IOException {
        if (!domain.isBrokerDisabled() && (domain.brokerType().equals("REMOTE") || hasStoreElsewhere())) {
            return durableIn(domain.brokerLogin());
        }
        if (subscriptions.isEmpty()) {
            inStores();
        }
        return subscriptions.values().stream().flatMap(List::stream).sorted().toList();
    }

    /** Describes what the stores hold, which is exact only if no broker is using them. */
    List<String> inStores() throws IOException {
        List<String> held = new ArrayList<>();
        for (Path instance : instances()) {
            if (Files.isDirectory(instance.resolve(STORE))) {
                held.addAll(inCopyOf(instance.resolve(STORE)));
            }
        }
        return held;
    }

    private List<Path> instances() throws IOException {
        Path instances = domain.directory().resolve("imq/instances");
        if (!Files.isDirectory(instances)) {
            return List.of();
        }
        try (Stream<Path> directories = Files.list(instances)) {
            return directories.sorted().toList();
        }
    }

    /** Payara starts its broker at first use, and asking would be that. A crash leaves an older lock behind. */
    private boolean isStarted() throws IOException {
        Instant boot = domain.started().orElse(Instant.MAX);
        for (Path instance : instances()) {
            Path lock = instance.resolve("lock");
            if (Files.exists(lock)
                    && Files.getLastModifiedTime(lock).toInstant().isAfter(boot)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasStoreElsewhere() throws IOException {
        StringBuilder settings = new StringBuilder(domain.brokerSettings());
        for (Path instance : instances()) {
            Path file = instance.resolve("props/config.properties");
            if (Files.exists(file)) {
                settings.append('\n').append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return Pattern.compile("(?m)^[^#\n]*(-varhome|imq\\.persist\\.store\\s*=\\s*jdbc)")
                .matcher(settings)
                .find();
    }

    private List<String> inDomainsBroker() throws IOException {
        try {
            return inBroker(domain.brokerLogin());
        } catch (IOException e) {
            throw new IOException(
                    e.getMessage() + " The login is that of the domain's jms-host. A stopped domain's own store is"
                            + " read without one.",
                    e);
        }
    }

    /** Only a broker can read a store, and it writes to that, so it gets a copy. */
    private List<String> inCopyOf(Path store) throws IOException {
        Path variable = workspace.file("openmq-" + UUID.randomUUID());
        Path instance = variable.resolve("instances/copy");
        Login login = new Login(
                LOOPBACK, String.valueOf(freePort()), "admin", UUID.randomUUID().toString());
        Files.writeString(Files.createDirectories(instance.resolve("etc")).resolve("passwd"), userEntry(login));
        Files.writeString(
                instance.resolve("etc/accesscontrol.properties"),
                "version=JMQFileAccessControlModel/100\nconnection.ADMIN.allow.group=admin\n");
        try (Stream<Path> files = Files.walk(store)) {
            for (Path file : files.toList()) {
                Files.copy(file, instance.resolve(STORE).resolve(store.relativize(file)));
            }
        }

        List<String> command = java("imqbroker.jar", "com.sun.messaging.jmq.jmsserver.Broker", variable);
        command.addAll(List.of("-name", "copy", "-port", login.port(), "-tty"));
        command.addAll(
                List.of("-Dimq.hostname=" + LOOPBACK, "-Dimq.service.activelist=admin", "-Dimq.jmx.enabled=false"));
        Path output = variable.resolve("output");
        Process broker = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            awaitReady(broker, output);
            subscriptions.put(store, durableIn(login));
            return inBroker(login);
        } finally {
            broker.destroyForcibly().onExit().join();
        }
    }

    private List<String> inBroker(Login login) throws IOException {
        List<String> held = new ArrayList<>();
        String destinations = list("dst", login);
        Matcher row = DESTINATION.matcher(destinations);
        // Every broker has its dead message queue, so no row means that the table was not understood.
        if (!row.find()) {
            throw Workspace.failure(PURPOSE, destinations);
        }
        List<String> backlog = new ArrayList<>();
        do {
            if (!row.group(2).equals("0")) {
                backlog.add(row.group(2) + " in " + row.group(1));
            }
        } while (row.find());
        if (!backlog.isEmpty()) {
            held.add("messages (" + String.join(", ", backlog) + ")");
        }
        long prepared = PREPARED.matcher(list("txn", login)).results().count();
        if (prepared > 0) {
            held.add(RemainingData.count(prepared, "prepared transaction branch", "es"));
        }
        return held;
    }

    private List<String> durableIn(Login login) throws IOException {
        String table = list("dur", login);
        Matcher headings = SUBSCRIPTIONS.matcher(table);
        if (!headings.find()) {
            throw Workspace.failure("list OpenMQ's durable subscriptions", table);
        }
        Pattern row = Pattern.compile("(?m)^(.{" + headings.group(1).length() + "})(.{"
                + headings.group(2).length() + "})(.{" + headings.group(3).length() + "})true ");
        return row.matcher(table)
                .results()
                .map(found -> found.group(1).strip()
                        + (found.group(2).isBlank()
                                ? ""
                                : " of " + found.group(2).strip())
                        + " on " + found.group(3).strip())
                .toList();
    }

    private String list(String what, Login login) throws IOException {
        Path password = Files.writeString(
                workspace.file("openmq-password"),
                "imq.imqcmd.password=" + login.password().replace("\\", "\\\\"));
        List<String> command =
                java("imqadmin.jar", "com.sun.messaging.jmq.admin.apps.broker.BrokerCmd", workspace.file("imqcmd"));
        command.addAll(List.of("list", what, "-b", login.host() + ":" + login.port()));
        command.addAll(List.of("-u", login.user(), "-passfile", password.toString()));
        return workspace.run(PURPOSE, command, "AS_EXTRA_JAVA_OPTS");
    }

    /** OpenMQ's scripts would write to its installation, and answer in the machine's language. */
    private List<String> java(String jar, String mainClass, Path variable) {
        return new ArrayList<>(List.of(
                Workspace.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-Duser.language=en",
                "-Duser.country=US",
                "-Dimq.home=" + home,
                "-Dimq.varhome=" + variable,
                "-cp",
                home.resolve("lib").resolve(jar).toString(),
                mainClass));
    }

    private static void awaitReady(Process broker, Path output) throws IOException {
        Instant deadline = Instant.now().plus(Workspace.TIMEOUT);
        while (true) {
            boolean hopeless = !broker.isAlive() || Instant.now().isAfter(deadline);
            String printed = new String(Files.readAllBytes(output), UTF_8);
            if (printed.contains(BROKER_READY)) {
                return;
            }
            if (hopeless) {
                throw Workspace.failure(
                        PURPOSE,
                        "A broker did not start on a copy of its store. "
                                + printed.substring(Math.max(0, printed.indexOf("ERROR"))));
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    /** Returns a line of OpenMQ's file of users, in which it has chosen the hash. */
    private static String userEntry(Login login) {
        try {
            byte[] hash =
                    MessageDigest.getInstance("MD5").digest((login.user() + ":" + login.password()).getBytes(UTF_8));
            return login.user() + ":" + new BigInteger(hash).toString(16) + ":admin:1\n";
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has MD5.", e);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
