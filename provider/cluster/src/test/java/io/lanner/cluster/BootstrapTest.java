package io.lanner.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.cluster.raft.AdminClient;
import io.lanner.cluster.raft.MemberContext;
import io.lanner.cluster.raft.MemberKey;
import io.lanner.cluster.raft.ProbeResult;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.Backups;
import io.lanner.embedded.ClusterSettings;
import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.EmbeddedManagers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How a cluster begins, and what a member refuses to start with. */
@Tag("slow")
class BootstrapTest extends ClusterFixture {
    @Test
    void aKeyIsValidByAClockThatIsYearsWrong() throws IOException {
        MemberKey key = MemberContext.of(cluster("shop").layout.data("a")).key();

        assertThat(List.of(key.certificate(), key.authority())).allSatisfy(certificate -> {
            assertThat(certificate.getNotBefore()).isBefore(Instant.EPOCH.plus(Duration.ofDays(1)));
            assertThat(certificate.getNotAfter()).isAfter(Instant.now().plus(Duration.ofDays(36_000)));
        });
    }

    @Test
    void aSingleManagerBecomesAClusterWithItsMessagesAndItsIdentity() throws Exception {
        RunningCluster cluster = cluster("shop");
        Path first = cluster.layout.data("a");
        Path settings = first.resolve("lanner.properties");
        Path aside = Files.move(settings, root.resolve("aside"));
        send("embedded:" + first, ORDERS, texts(20, 100_000));
        UUID id;
        try (QueueManager single = Lanner.connect("embedded:" + first)) {
            id = single.info().id();
        }
        Files.move(aside, settings);

        cluster.startAll().stop("a");

        assertThat(closing(cluster.connect()).info().id()).isEqualTo(id);
        assertThat(browse(cluster.layout.url(), ORDERS)).isEqualTo(texts(20, 100_000));
        assertThatThrownBy(() -> EmbeddedManagers.open(first, EmbeddedManagers.Role.COMMAND))
                .hasMessageContaining("is a cluster's member");
    }

    @Test
    void twoThatEachListThemselvesFirstBeginNoCluster() throws Exception {
        RunningCluster cluster = cluster("shop");
        Path settings = cluster.layout.data("b").resolve("lanner.properties");
        Files.writeString(
                settings, Files.readString(settings).replaceFirst("cluster=(a@[^,]+),(b@[^,]+)", "cluster=$2,$1"));
        cluster.layout.names().forEach(cluster::start);

        assertThatThrownBy(() -> Lanner.connect(cluster.layout.url() + "&timeout=2000"))
                .hasMessageContainingAll("Member a has not joined", "Member b has not joined");
        assertThat(cluster.layout.names()).noneMatch(name -> DataDirectory.isMember(cluster.layout.data(name)));
    }

    @Test
    void aBackupIsASingleManagerAndNoStoreOfItsOwnIsReplaced() throws Exception {
        RunningCluster cluster = cluster("shop").startAll();
        send(cluster.layout.url(), ORDERS, List.of("saved"));
        Path backup = root.resolve("backup");
        try (QueueManager manager = cluster.connect()) {
            Backups.ofRunning(
                    cluster.layout.data(cluster.leader()),
                    new Operator(manager).snapshot(),
                    backup,
                    total -> bytes -> {});
        }
        Files.delete(backup.resolve("lanner.properties"));
        assertThat(browse("embedded:" + backup, ORDERS)).containsExactly("saved");

        cluster.stop("a");
        cluster.layout.wipe("a");
        Files.move(DataDirectory.storeIn(backup), DataDirectory.storeIn(cluster.layout.data("a")));
        assertThat(cluster.start("a").ended())
                .failsWithin(RunningCluster.TIMEOUT)
                .withThrowableThat()
                .withMessageContaining("Member a has a store of its own");

        cluster.stop("b");
        cluster.layout.wipe("b");
        Files.move(DataDirectory.storeIn(cluster.layout.data("a")), DataDirectory.storeIn(cluster.layout.data("b")));
        assertThatThrownBy(() -> cluster.start("b")).hasMessageContaining("Member b has a store of its own");
    }

    @Test
    void onlyAMembersOwnKeyWillDo() throws Exception {
        RunningCluster cluster = cluster("shop").startAll();
        cluster.stop("c");
        Path c = cluster.layout.data("c");
        Path own = keys.resolve("c").resolve(ClusterSettings.KEY_FILE);
        MemberKey stranger =
                MemberKey.read(ClusterKeys.make(root.resolve("other"), MemberAddress.parseAll("c@127.0.0.1"))
                        .get(0));
        // It trusts the members, so only their own check of its certificate can keep it out.
        MemberContext context = MemberContext.of(c);
        MemberContext forged = new MemberContext(
                context.settings(),
                new MemberKey(
                        stranger.key(),
                        stranger.certificate(),
                        MemberKey.read(own).authority()),
                context.address(),
                context.files());

        assertThat(new AdminClient(context).probe(context.others())).hasSize(2).allMatch(ProbeResult::isInCluster);
        MemberContext foreign = new MemberContext(context.settings(), stranger, context.address(), context.files());
        assertThat(new AdminClient(foreign).probe(context.others()))
                .hasSize(2)
                .allMatch(other -> other.problem().contains("cluster keys"));
        assertThat(new AdminClient(forged).probe(context.others())).hasSize(2).noneMatch(ProbeResult::hasAnswered);

        Path settings = c.resolve("lanner.properties");
        Files.writeString(
                settings,
                Files.readString(settings)
                        .replace(
                                own.toString(),
                                keys.resolve("b")
                                        .resolve(ClusterSettings.KEY_FILE)
                                        .toString()));
        assertThatThrownBy(() -> cluster.start("c")).hasMessageContainingAll("is member c's", "the key of member b");
    }

    @Test
    void aMemberThatCannotStartSaysWhy() throws Exception {
        RunningCluster cluster = cluster("shop");
        Path b = cluster.layout.data("b");
        try (ServerSocket taken =
                new ServerSocket(cluster.layout.memberPort("b"), 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> cluster.start("b"))
                    .hasMessageContainingAll("Cannot listen on 127.0.0.1:" + taken.getLocalPort(), "in use");
        }
        cluster.start("b");
        assertThatThrownBy(() -> Member.start(b)).hasMessageContaining("in use by another process");
        assertThatThrownBy(() -> Lanner.connect("embedded:" + b)).hasMessageContaining("only 'lanner.jar serve'");

        Path c = cluster.layout.data("c");
        String members = "cluster=a@127.0.0.1:1,b@127.0.0.1:2,x@127.0.0.1:3\n";
        Files.writeString(c.resolve("lanner.properties"), members);
        assertThatThrownBy(() -> Member.start(c)).hasMessageContaining("cluster keys");
        Files.copy(keys.resolve("c").resolve(ClusterSettings.KEY_FILE), c.resolve(ClusterSettings.KEY_FILE));
        assertThatThrownBy(() -> Member.start(c))
                .hasMessageContaining("key of member c, which the setting cluster does not list");
        Files.writeString(
                c.resolve("lanner.properties"), "listen=127.0.0.1:0\n" + members.replace("x@127.0.0.1", "c@localhost"));
        assertThatThrownBy(() -> Member.start(c)).hasMessageContaining("was not made for the host localhost");
    }
}
