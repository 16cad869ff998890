package io.lanner.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.embedded.ClusterSettings;
import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.EmbeddedManagers;
import io.lanner.embedded.Maintenance;
import io.lanner.network.MemberAddress;
import io.lanner.spi.MemberInfo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How a cluster begins, and how members come, go and catch up. */
class MembershipTest extends ClusterFixture {
    private static final int LOG_BYTES = 1 << 20;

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
    void theLogStaysBoundedAndAMemberThatWasLongAwayCatchesUp() throws Exception {
        RunningCluster cluster =
                cluster("shop", "cluster.logSize=" + LOG_BYTES / 1024).startAll();
        String away = cluster.follower();
        Path leader = cluster.layout.data(cluster.leader());
        List<String> orders = texts(100, 100_000);
        send(cluster.layout.url(), ORDERS, orders);
        RunningCluster.eventually(
                () -> assertThat(bytesIn(DataDirectory.clusterIn(leader))).isLessThan(3 * LOG_BYTES));

        cluster.stop(away);
        send(cluster.layout.url(), ORDERS, orders);
        // What a member has lately copied keeps the log for a while, which a new leader does not know of.
        cluster.start(cluster.failOver());
        for (String name : cluster.layout.names()) {
            Path log = DataDirectory.clusterIn(cluster.layout.data(name));
            RunningCluster.eventually(() -> assertThat(bytesIn(log)).isLessThan(3 * LOG_BYTES));
        }
        cluster.startAll().close();

        assertThat(detachAndBrowse(cluster.layout.data(away)))
                .isEqualTo(Stream.concat(orders.stream(), orders.stream()).toList());
    }

    @Test
    void aWipedMemberNeitherVotesNorBeginsAnewUntilItHasCopiedALeadersStore() throws Exception {
        RunningCluster cluster = cluster("shop").startAll();
        cluster.stop("c");
        send(cluster.layout.url(), ORDERS, List.of("only on a and b"));
        cluster.close();
        cluster.layout.wipe("a");

        cluster.start("a");
        cluster.start("c");
        assertThatThrownBy(() -> Lanner.connect(cluster.layout.url() + "&timeout=3000"))
                .hasMessageContainingAll("Member a has not joined", "Member c has no leader");
        cluster.startAll();

        assertThat(browse(cluster.layout.url(), ORDERS)).containsExactly("only on a and b");
        cluster.close();
        assertThat(detachAndBrowse(cluster.layout.data("a"))).containsExactly("only on a and b");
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
    void membersAreAddedAndRemovedOneAtATime() throws Exception {
        RunningCluster cluster = cluster("shop").startAll();
        send(cluster.layout.url(), ORDERS, List.of("kept"));
        Path d = cluster.layout.add(List.of("d", "e")).data("d");
        cluster.startAll();

        List<String> left = new ArrayList<>(cluster.layout.names());
        for (String removed : List.of(cluster.leader(), "e")) {
            Cluster.remove(d, removed);
            assertThat(cluster.member(removed).ended()).succeedsWithin(RunningCluster.PATIENCE);
            left.remove(removed);
            cluster.awaitWorking(left);
            assertThat(cluster.start(removed).ended()).succeedsWithin(RunningCluster.PATIENCE);
        }
        cluster.stop(left.get(0));

        assertThatThrownBy(() -> Cluster.remove(d, "x")).hasMessageContaining("There is no member 'x'");
        RunningCluster.eventually(() -> assertThat(Cluster.status(d))
                .extracting(MemberInfo::role)
                .containsExactlyInAnyOrder(
                        MemberInfo.Role.UNREACHABLE, MemberInfo.Role.LEADER, MemberInfo.Role.FOLLOWER));
        assertThatThrownBy(() -> Cluster.remove(d, left.get(1))).hasMessageContaining("needs 2 working members");
        Cluster.remove(d, left.get(0));
        assertThat(browse(cluster.layout.url(), ORDERS)).containsExactly("kept");
    }

    @Test
    void aBackupIsASingleManagerAndNoStoreOfItsOwnIsReplaced() throws Exception {
        RunningCluster cluster = cluster("shop").startAll();
        send(cluster.layout.url(), ORDERS, List.of("saved"));
        Path backup = root.resolve("backup");
        try (QueueManager manager = cluster.connect()) {
            Maintenance.backUp(
                    cluster.layout.data(cluster.leader()), new Operator(manager).snapshot(), backup, bytes -> {});
        }
        Files.delete(backup.resolve("lanner.properties"));
        assertThat(browse("embedded:" + backup, ORDERS)).containsExactly("saved");

        cluster.stop("a");
        cluster.layout.wipe("a");
        Files.move(DataDirectory.storeIn(backup), DataDirectory.storeIn(cluster.layout.data("a")));
        assertThat(cluster.start("a").ended())
                .failsWithin(RunningCluster.PATIENCE)
                .withThrowableThat()
                .withMessageContaining("Member a has a store of its own");

        cluster.stop("b");
        cluster.layout.wipe("b");
        Files.move(DataDirectory.storeIn(cluster.layout.data("a")), DataDirectory.storeIn(cluster.layout.data("b")));
        assertThatThrownBy(() -> cluster.start("b")).hasMessageContaining("Member b has a store of its own");
    }

    @Test
    void aKeyFromAnotherAuthorityGetsNothing() throws Exception {
        RunningCluster cluster = cluster("shop").startAll();
        cluster.stop("c");
        cluster.layout.wipe("c");
        Path c = cluster.layout.data("c");
        Path own = keys.resolve("c").resolve(ClusterSettings.KEY_FILE);
        MemberKey stranger = MemberKey.read(Keys.make(root.resolve("other"), MemberAddress.parseAll("c@127.0.0.1"))
                .get(0));
        // It trusts the members, so only their own check of its certificate can keep it out.
        Seat seat = Seat.of(c);
        Seat forged = new Seat(
                seat.settings(),
                new MemberKey(
                        stranger.key(),
                        stranger.certificate(),
                        MemberKey.read(own).authority()),
                seat.address(),
                seat.files());

        assertThat(new Colleagues(seat).ask(seat.others())).hasSize(2).allMatch(Sighting::isInCluster);
        assertThat(new Colleagues(forged).ask(seat.others())).hasSize(2).noneMatch(Sighting::hasAnswered);
    }

    @Test
    void aMemberThatCannotStartSaysWhy() throws Exception {
        RunningCluster cluster = cluster("shop");
        Path b = cluster.layout.data("b");
        try (ServerSocket taken =
                new ServerSocket(cluster.layout.memberPort("b"), 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> cluster.start("b"))
                    .hasMessageContainingAll("Cannot start member b@127.0.0.1:" + taken.getLocalPort(), "in use");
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
    }

    private static long bytesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }
}
