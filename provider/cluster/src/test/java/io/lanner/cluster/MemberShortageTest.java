package io.lanner.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.cluster.testing.ClusterLayout;
import io.lanner.embedded.ListeningManager;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Members whose Ratis stops for lack of a descriptor. */
@Tag("slow")
class MemberShortageTest extends ClusterFixture {
    @Test
    void theyTakePartAgainAndHaveLostNothing() throws Exception {
        ClusterLayout layout = ClusterLayout.ofThree(root, keys, "name=short", "queue." + ORDERS + ".retryDelay=0")
                .withUser(ListeningManager::quickHash);
        RunningCluster cluster = closing(new RunningCluster(layout)).startAll();
        send(layout.url(), ORDERS, List.of("before"));

        Set<ThreadGroup> failed = ratisGroups();
        assertThat(failed).hasSizeGreaterThanOrEqualTo(3);
        IOException shortage = new FileSystemException("log_inprogress_7", null, "Too many open files");
        failed.forEach(group -> group.uncaughtException(Thread.currentThread(), shortage));
        RunningCluster.eventually(() -> assertThat(ratisGroups())
                .filteredOn(group -> !failed.contains(group))
                .hasSize(3));
        cluster.awaitWorking(layout.names());

        send(layout.url(), ORDERS, List.of("after"));
        assertThat(browse(layout.url(), ORDERS)).containsExactly("before", "after");
        assertThat(layout.names())
                .noneMatch(name -> cluster.member(name).ended().isDone());
    }

    private static Set<ThreadGroup> ratisGroups() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getThreadGroup)
                .map(group -> group == null ? null : group.getParent())
                .filter(group -> group != null && group.getName().equals("lanner-ratis"))
                .collect(Collectors.toSet());
    }
}
