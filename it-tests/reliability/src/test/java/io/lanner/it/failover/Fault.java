package io.lanner.it.failover;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.it.child.ChildJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** What is done to the members. Each lasts until the clients have got on in spite of it, where they can. */
enum Fault {
    KILL_LEADER,
    KILL_FOLLOWER,
    STOP_LEADER,
    PAUSE_LEADER,
    /** For about an election timeout, so that it may wake as the leader, as a deposed one, or during the election. */
    PAUSE_LEADER_BRIEFLY,
    ISOLATE_LEADER,
    /** The others hear it, and it hears nothing. */
    DEAFEN_LEADER,
    /** It hears the others, and they hear nothing. */
    MUTE_LEADER,
    /** One follower does not hear the leader, and all else passes. */
    DEAFEN_FOLLOWER,
    KILL_ALL,
    KILL_AND_WIPE_LEADER;

    /** Long enough for a follower to call an election, even where the clients notice nothing. */
    private static final Duration LEAST_PARTITION = Duration.ofSeconds(2);

    /** Takes what returns once every sequence has moved. */
    void strike(Members members, Random random, Runnable awaitProgress) throws IOException, InterruptedException {
        if (this == KILL_AND_WIPE_LEADER) {
            members.awaitAllWorking();
        }
        String leader = members.leader();
        List<String> followers = Members.othersThan(leader);
        String follower = followers.get(random.nextInt(followers.size()));
        List<List<String>> outward =
                followers.stream().map(other -> List.of(leader, other)).toList();
        List<List<String>> inward =
                followers.stream().map(other -> List.of(other, leader)).toList();
        switch (this) {
            case KILL_LEADER, KILL_FOLLOWER, KILL_AND_WIPE_LEADER -> {
                String victim = this == KILL_FOLLOWER ? follower : leader;
                members.process(victim).kill();
                if (this == KILL_AND_WIPE_LEADER) {
                    members.layout.wipe(victim);
                }
                awaitProgress.run();
                members.start(List.of(victim));
            }
            case STOP_LEADER -> {
                members.process(leader).terminate();
                members.process(leader).expectExit(0);
                awaitProgress.run();
                members.start(List.of(leader));
            }
            case PAUSE_LEADER -> pause(members.process(leader), awaitProgress);
            case PAUSE_LEADER_BRIEFLY ->
                pause(
                        members.process(leader),
                        () -> LockSupport.parkNanos(MILLISECONDS.toNanos(300 + random.nextInt(2200))));
            case ISOLATE_LEADER ->
                partition(
                        members,
                        Stream.concat(outward.stream(), inward.stream()).toList(),
                        random,
                        awaitProgress);
            case DEAFEN_LEADER -> partition(members, inward, random, awaitProgress);
            case MUTE_LEADER -> partition(members, outward, random, awaitProgress);
            case DEAFEN_FOLLOWER -> partition(members, List.of(List.of(leader, follower)), random, awaitProgress);
            case KILL_ALL -> {
                for (String name : Members.NAMES) {
                    members.process(name).kill();
                }
                members.start(Members.NAMES);
            }
        }
        // A cluster of three is not meant to outlast another fault while one member has no store.
        if (this == KILL_AND_WIPE_LEADER) {
            members.awaitAllWorking();
        }
    }

    private static void pause(ChildJvm process, Runnable meanwhile) throws IOException, InterruptedException {
        process.setPaused(true);
        meanwhile.run();
        process.setPaused(false);
    }

    /** What was held back either arrives late or never. */
    private static void partition(Members members, List<List<String>> ways, Random random, Runnable meanwhile) {
        members.block(Set.copyOf(ways));
        LockSupport.parkNanos(LEAST_PARTITION.toNanos());
        meanwhile.run();
        if (random.nextBoolean()) {
            members.cut();
        }
        members.block(Set.of());
    }
}
