package io.lanner.it.server;

import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.spi.admin.MemberInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/** Three members of a cluster, set up with {@code lanner.jar} as the manual says. */
public final class ClusterProcesses implements AutoCloseable {
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final int FIRST_PORT = 8040;

    private final Map<String, ManagerProcess> members = new TreeMap<>();
    private final Set<String> stopped = new TreeSet<>(NAMES);
    private final String url;

    /** Prepares the data directories, and does not start. */
    public ClusterProcesses(Path directory, String settings) throws IOException {
        List<Integer> clientPorts = new ArrayList<>();
        StringJoiner addresses = new StringJoiner(",");
        for (int i = 0, port = FIRST_PORT; i < NAMES.size(); i++, port += 2) {
            clientPorts.add(port + AppServer.freeOffset(port));
            addresses.add(NAMES.get(i) + "@127.0.0.1:" + (port + 1 + AppServer.freeOffset(port + 1)));
        }
        ServerProcess.run(ManagerProcess.lanner("cluster", "keys", directory.toString(), addresses.toString()));
        for (String name : NAMES) {
            members.put(
                    name,
                    new ManagerProcess(
                            directory.resolve(name),
                            clientPorts.get(NAMES.indexOf(name)),
                            "http=off\ncluster=" + addresses + "\n" + settings));
        }
        ManagerProcess.addUser(members.get(NAMES.get(0)).data(), ManagerProcess.USER);
        url = ManagerProcess.url(
                clientPorts.stream().mapToInt(Integer::intValue).toArray());
    }

    public String url() {
        return url;
    }

    /** Starts those that are not running, and waits until all work. */
    public void start() throws IOException {
        for (String name : stopped) {
            members.get(name).start();
        }
        stopped.clear();
        await().atMost(AppServer.PATIENCE)
                .ignoreExceptions()
                .until(() -> status().stream()
                                .filter(member -> member.role().isWorking())
                                .count()
                        == NAMES.size());
    }

    /** Waits for there to be one. */
    public String leader() {
        return await().atMost(AppServer.PATIENCE).ignoreExceptions().until(this::status, all -> !all.isEmpty()).stream()
                .filter(member -> member.role() == MemberInfo.Role.LEADER)
                .findAny()
                .orElseThrow()
                .name();
    }

    public void kill(String name) {
        members.get(name).kill();
        stopped.add(name);
    }

    @Override
    public void close() {
        members.values().forEach(ManagerProcess::close);
    }

    private List<MemberInfo> status() {
        try (QueueManager manager = Lanner.connect(url)) {
            return new Operator(manager).members();
        }
    }
}
