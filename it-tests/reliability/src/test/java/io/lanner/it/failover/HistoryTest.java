package io.lanner.it.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.failover.History.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The judge sees each kind of wrong. */
class HistoryTest {
    @Test
    void aMessageInDoubtMayComeOrNotAndAMarkedRepeatIsAllowed() {
        Verdict verdict = judge(
                "CONFIRMED 0", "IN_DOUBT 1", "IN_DOUBT 2", "REFUSED 3", "RECEIVED 0", "REDELIVERED 0", "RECEIVED 2");

        assertThat(verdict).isEqualTo(new Verdict(1, 2, 1, 0, 0, 0, 0));
        assertThat(verdict.isClean()).isTrue();
    }

    @Test
    void lossesDoublesReorderingAndMessagesThatWereRefusedAreCounted() {
        assertThat(List.of(
                        judge("CONFIRMED 0"),
                        judge("CONFIRMED 0", "RECEIVED 0", "RECEIVED 0"),
                        judge("CONFIRMED 0", "CONFIRMED 1", "RECEIVED 1", "REDELIVERED 0"),
                        judge("REFUSED 0", "RECEIVED 0")))
                .noneMatch(Verdict::isClean)
                .containsExactly(
                        new Verdict(1, 0, 0, 1, 0, 0, 0),
                        new Verdict(1, 0, 0, 0, 1, 0, 0),
                        new Verdict(2, 0, 0, 0, 0, 1, 0),
                        new Verdict(0, 0, 0, 0, 0, 0, 1));
    }

    private static Verdict judge(String... events) {
        return History.judge(
                Stream.of(events).map(event -> "time PLAIN " + event).toList(), Sequence.PLAIN);
    }
}
