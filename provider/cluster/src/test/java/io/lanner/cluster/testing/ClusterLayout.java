package io.lanner.cluster.testing;

import io.lanner.api.Grant;
import io.lanner.cluster.ClusterKeys;
import io.lanner.config.Endpoint;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.ClusterSettings;
import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.EmbeddedManagers;
import io.lanner.embedded.ListeningManager;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.Manager;
import io.lanner.store.file.Directories;
import io.lanner.testing.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The data directories of a cluster on this machine: their keys, their settings, and ports that are free. */
public final class ClusterLayout {
    public static final List<String> THREE = List.of("a", "b", "c");

    private static final String LOOPBACK = "127.0.0.1";

    static {
        // A member that runs in a test's JVM should use the transport that it has in lanner.jar.
        System.getProperties().putIfAbsent("org.apache.ratis.thirdparty.io.netty.transport.noNative", "true");
    }

    private record MemberPorts(int clients, int console, int members) {}

    private final Path root;
    private final Path keys;
    private final UnaryOperator<String> hostOf;
    private final List<String> settings;
    private final Map<String, MemberPorts> ports = new LinkedHashMap<>();

    /**
     * Makes no member yet.
     *
     * @param keys where the members' keys are, or are to be made
     * @param hostOf gives the host by which members know a member
     */
    public ClusterLayout(Path root, Path keys, UnaryOperator<String> hostOf, List<String> settings) {
        this.root = root;
        this.keys = keys;
        this.hostOf = hostOf;
        this.settings = settings;
    }

    /** Lays out members a, b and c. */
    public static ClusterLayout ofThree(Path root, Path keys, String... settings) throws IOException {
        return new ClusterLayout(root, keys, name -> LOOPBACK, List.of(settings)).add(THREE);
    }

    /** Adds members, and lists them in every member's settings. */
    public ClusterLayout add(List<String> names) throws IOException {
        for (String name : names) {
            ports.put(name, new MemberPorts(Ports.free(), Ports.free(), Ports.free()));
        }
        List<MemberAddress> members = ports.keySet().stream()
                .map(name -> new MemberAddress(name, new Endpoint(hostOf.apply(name), memberPort(name))))
                .toList();
        ClusterKeys.make(keys, members);
        for (String name : ports.keySet()) {
            List<String> lines = new ArrayList<>(settings);
            lines.add("cluster=" + MemberAddress.join(members));
            lines.add("cluster.keyStore=" + keys.resolve(name).resolve(ClusterSettings.KEY_FILE));
            lines.add("listen=" + LOOPBACK + ":" + clientPort(name));
            lines.add("http=" + LOOPBACK + ":" + ports.get(name).console());
            Files.write(Files.createDirectories(data(name)).resolve("lanner.properties"), lines);
        }
        return this;
    }

    /** Gives the first member a store with {@link ListeningManager#USER}, who may do anything. */
    public ClusterLayout withUser(Function<String, PasswordHash> hasher) {
        try (Manager manager = EmbeddedManagers.open(data(names().get(0)), EmbeddedManagers.Role.COMMAND)) {
            Credentials user = ListeningManager.USER;
            manager.connect(null)
                    .admin()
                    .users()
                    .add(user.user(), hasher.apply(user.password()), Grant.EVERYTHING)
                    .join();
        }
        return this;
    }

    public List<String> names() {
        return List.copyOf(ports.keySet());
    }

    public Path data(String name) {
        return root.resolve(name);
    }

    public int clientPort(String name) {
        return ports.get(name).clients();
    }

    public int memberPort(String name) {
        return ports.get(name).members();
    }

    public URI console(String name) {
        return URI.create("http://" + LOOPBACK + ":" + ports.get(name).console() + "/");
    }

    /** Returns the URL of every member, to which more parameters can be added after an {@code &}. */
    public String url() {
        String others = names().stream()
                .skip(1)
                .map(name -> "," + LOOPBACK + ":" + clientPort(name))
                .collect(Collectors.joining());
        return ListeningManager.url(clientPort(names().get(0))).replace("?", others + "?");
    }

    /** Leaves a stopped member as a new disk would, with only its settings. */
    public void wipe(String name) throws IOException {
        Directories.delete(DataDirectory.storeIn(data(name)));
        Directories.delete(DataDirectory.clusterIn(data(name)));
    }
}
