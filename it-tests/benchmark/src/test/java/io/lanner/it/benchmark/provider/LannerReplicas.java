package io.lanner.it.benchmark.provider;

import static org.awaitility.Awaitility.await;

import io.lanner.cluster.Cluster;
import io.lanner.cluster.Member;
import io.lanner.cluster.testing.ClusterLayout;
import io.lanner.it.child.ChildJvm;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.PasswordHash;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cluster of three, with its default settings and a password that is hashed as users' are. */
final class LannerReplicas extends Replicas {
    private final ClusterLayout layout;
    private final Map<String, ChildJvm> members = new HashMap<>();

    LannerReplicas(RunSettings run, List<String> queues) throws IOException {
        String[] settings =
                queues.stream().map(queue -> "queue." + queue + ".kind=any").toArray(String[]::new);
        layout = ClusterLayout.ofThree(run.data(), run.data().resolve("keys"), settings)
                .withUser(PasswordHash::of);
        for (String name : layout.names()) {
            members.put(name, RemoteBroker.start(run, "-" + name, LannerReplicas.class, List.of(layout.data(name))));
        }
        await().atMost(run.limit())
                .pollInterval(Duration.ofSeconds(1))
                .until(() ->
                        status().filter(member -> member.role().isWorking()).count() == members.size());
    }

    /** Takes the data directory and the run's settings. */
    public static void main(String[] arguments) throws InterruptedException {
        RemoteBroker.prepare(arguments, 1);
        // As in lanner.jar, which leaves out Ratis's native transport.
        System.setProperty("org.apache.ratis.thirdparty.io.netty.transport.noNative", "true");
        Member.start(Path.of(arguments[0]));
        Thread.currentThread().join();
    }

    @Override
    public ChildJvm leader() {
        return members.get(status().filter(member -> member.role() == MemberInfo.Role.LEADER)
                .findAny()
                .orElseThrow()
                .name());
    }

    @Override
    Factories factories() {
        return LannerProvider.factories(layout.url());
    }

    private Stream<MemberInfo> status() {
        return Cluster.status(layout.data(layout.names().get(0))).stream();
    }
}
