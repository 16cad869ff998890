package io.lanner.it.benchmark;

import static io.lanner.it.benchmark.provider.Contender.ARTEMIS;
import static io.lanner.it.benchmark.provider.Contender.ARTEMIS_NIO_20;
import static io.lanner.it.benchmark.provider.Contender.CLASSIC;
import static io.lanner.it.benchmark.provider.Contender.LANNER;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.benchmark.load.Figure;
import io.lanner.it.benchmark.provider.Contender;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultsTest {
    private static final Row ROW = new Row("row", Group.EMBEDDED, "A row", 3, Rivals.ON_DISK, run -> Map.of());

    private final Results results = new Results();

    @Test
    void theMedianIsTheMiddleRunOrHalfwayBetweenTwo() {
        assertThat(new Samples(List.of(900.0, 1.0, 20.0)).median()).isEqualTo(20);
        assertThat(new Samples(List.of(900.0, 1.0, 30.0, 20.0)).median()).isEqualTo(25);
    }

    @Test
    void theRatioIsToThePeerWithTheHighestMedian() {
        measured(LANNER, 6000, 9000, 1000);
        measured(ARTEMIS, 1000, 5000, 1000);
        measured(CLASSIC, 2000, 1500, 2100);

        assertThat(markdown())
                .contains("| A row | 6,000 (1,000–9,000) | 2,000 (1,500–2,100) | classic | 3.00× | 3× | yes |");
    }

    @Test
    void aRatioJustShortOfItsTargetIsNotRoundedUpToIt() {
        measured(LANNER, 2999);
        measured(CLASSIC, 1000);

        assertThat(markdown()).contains("| 2.99× | 3× | no |");
    }

    @Test
    void aFailedRunIsReportedAndCostsLannerItsRatio() {
        measured(LANNER, 9000);
        results.add(ROW, LANNER, 2, Outcome.failed("Message 7 was lost"));
        measured(CLASSIC, 1000);

        assertThat(results.comparisons()).isEmpty();
        assertThat(results.finalists(ROW)).containsExactly(CLASSIC);
        assertThat(markdown()).contains("9,000, then failed", "| A row | lanner | 2 | Message 7 was lost |");
    }

    @Test
    void onlyTheBestTwoPeersAreRepeated() {
        measured(LANNER, 1);
        measured(ARTEMIS, 90);
        measured(ARTEMIS_NIO_20, 95);
        measured(CLASSIC, 100);

        assertThat(results.finalists(ROW)).containsExactly(LANNER, CLASSIC, ARTEMIS_NIO_20);
    }

    @Test
    void aPeerFarBehindTheBestIsNotRepeated() {
        measured(ARTEMIS, 74);
        measured(CLASSIC, 100);

        assertThat(results.finalists(ROW)).containsExactly(CLASSIC);
    }

    @Test
    void theChartDrawsBarAndTargetToOneScale() {
        measured(LANNER, 150);
        measured(CLASSIC, 100);

        assertThat(Chart.svg(results.comparisons()))
                .contains("<rect x=\"310\" width=\"190\"", "<rect x=\"689\"", ">1.50×<");
    }

    private void measured(Contender contender, double... rates) {
        for (int i = 0; i < rates.length; i++) {
            results.add(ROW, contender, i + 1, Outcome.measured(Map.of(Figure.RATE, rates[i])));
        }
    }

    private String markdown() {
        return new Report(results, new Table("Conditions", List.of())).markdown();
    }
}
