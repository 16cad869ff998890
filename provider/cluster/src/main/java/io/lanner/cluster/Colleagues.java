package io.lanner.cluster;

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
final class Colleagues {
    private static final Duration ANSWER_TIME = Duration.ofSeconds(5);
    private static final Duration CHANGE_TIME = Duration.ofSeconds(30);

    private final Seat seat;

    Colleagues(Seat seat) {
        this.seat = seat;
    }

    /** Returns the leader, or the later of two that believe they are. */
    static Optional<Sighting> leaderAmong(List<Sighting> sightings) {
        return sightings.stream().filter(Sighting::isLeader).max(Comparator.comparingLong(Sighting::leadingTerm));
    }

    /** Asks these members, and then any others that they know of, except this one. */
    List<Sighting> ask(List<MemberAddress> members) {
        List<Sighting> sightings = new ArrayList<>(askAtOnce(members));
        sightings.addAll(askAtOnce(sightings.stream()
                .flatMap(sighting -> sighting.members().stream())
                .filter(member -> !members.contains(member) && !member.name().equals(seat.name()))
                .distinct()
                .toList()));
        return sightings;
    }

    /** Has the leader change its members, unless they have changed since it was asked. */
    void change(Sighting leader, List<MemberAddress> wanted) throws IOException {
        try (RaftClient client = RaftOptions.client(seat, leader.group(), leader.member(), CHANGE_TIME)) {
            Replies.checked(client.admin()
                    .setConfiguration(SetConfigurationRequest.Arguments.newBuilder()
                            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                            .setServersInCurrentConf(peers(leader.members()))
                            .setServersInNewConf(peers(wanted))
                            .build()));
        }
    }

    private List<Sighting> askAtOnce(List<MemberAddress> members) {
        Executor ownThread = task -> Threads.daemon("asker", task).start();
        List<CompletableFuture<Sighting>> answers = members.stream()
                .map(member -> CompletableFuture.supplyAsync(() -> ask(member), ownThread))
                .toList();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private Sighting ask(MemberAddress member) {
        try (RaftClient client = RaftOptions.client(seat, RaftGroupId.randomId(), member, ANSWER_TIME)) {
            var groups = client.getGroupManagementApi(RaftNames.id(member));
            List<RaftGroupId> ids = groups.list().getGroupIds();
            return new Sighting(member, ids.isEmpty() ? null : groups.info(ids.get(0)), "");
        } catch (IOException | RuntimeException e) {
            String advice =
                    Replies.isFromTls(e) ? "; both keys must come from one directory of 'lanner.jar cluster keys'" : "";
            return new Sighting(member, null, Replies.describe(e) + advice);
        }
    }

    private static List<RaftPeer> peers(List<MemberAddress> members) {
        return members.stream().map(RaftNames::peer).toList();
    }
}
