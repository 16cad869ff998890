package io.lanner.cluster.raft;

import io.lanner.config.MemberAddress;
import io.lanner.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.ratis.client.RaftClient;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.SetConfigurationRequest;

/** Asks members about themselves, and the leader to change who they are. Its calls block. */
public final class AdminClient {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration CHANGE_TIMEOUT = Duration.ofSeconds(30);

    private final MemberContext context;

    public AdminClient(MemberContext context) {
        this.context = context;
    }

    /** Returns the leader, or the later of two that believe they are. */
    public static Optional<ProbeResult> leaderAmong(List<ProbeResult> probes) {
        return probes.stream().filter(ProbeResult::isLeader).max(Comparator.comparingLong(ProbeResult::leadingTerm));
    }

    /** Asks these members, and then any others that they know of, except this one. */
    public List<ProbeResult> probe(List<MemberAddress> members) {
        List<ProbeResult> probes = new ArrayList<>(probeAtOnce(members));
        probes.addAll(probeAtOnce(probes.stream()
                .flatMap(probe -> probe.members().stream())
                .filter(member -> !members.contains(member) && !member.name().equals(context.name()))
                .distinct()
                .toList()));
        return probes;
    }

    /** Has the leader change its members, unless they have changed since it was asked. */
    public void change(ProbeResult leader, List<MemberAddress> wanted) throws IOException {
        try (RaftClient client = RaftOptions.client(context, leader.group(), leader.member(), CHANGE_TIMEOUT)) {
            RaftReplies.checked(client.admin()
                    .setConfiguration(SetConfigurationRequest.Arguments.newBuilder()
                            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                            .setServersInCurrentConf(peers(leader.members()))
                            .setServersInNewConf(peers(wanted))
                            .build()));
        }
    }

    private List<ProbeResult> probeAtOnce(List<MemberAddress> members) {
        Executor ownThread = task -> Threads.daemon("asker", task).start();
        List<CompletableFuture<ProbeResult>> answers = members.stream()
                .map(member -> CompletableFuture.supplyAsync(() -> probe(member), ownThread))
                .toList();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private ProbeResult probe(MemberAddress member) {
        try (RaftClient client = RaftOptions.client(context, RaftGroupId.randomId(), member, PROBE_TIMEOUT)) {
            var groups = client.getGroupManagementApi(RaftNames.id(member));
            List<RaftGroupId> ids = groups.list().getGroupIds();
            return new ProbeResult(member, ids.isEmpty() ? null : groups.info(ids.get(0)), "");
        } catch (IOException | RuntimeException e) {
            String advice = RaftReplies.isFromTls(e)
                    ? "; both keys must come from one directory of 'lanner.jar cluster keys'"
                    : "";
            return new ProbeResult(member, null, RaftReplies.describe(e) + advice);
        }
    }

    private static List<RaftPeer> peers(List<MemberAddress> members) {
        return members.stream().map(RaftNames::peer).toList();
    }
}
