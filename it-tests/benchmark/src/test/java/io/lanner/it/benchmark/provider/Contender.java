package io.lanner.it.benchmark.provider;

import java.util.Locale;
import org.apache.activemq.artemis.core.server.JournalType;

/** The providers and configurations that are measured. */
public enum Contender {
    LANNER,
    ARTEMIS,
    ARTEMIS_MAPPED_0,
    ARTEMIS_MAPPED_20,
    ARTEMIS_NIO_20,
    CLASSIC,
    CLASSIC_DIRECT,
    CLASSIC_STORE_FIRST;

    /** The 20 in the names above: how long Artemis's tuned journals wait for more to write. */
    public static final int SHORT_TIMEOUT_NS = 20_000;

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isPeer() {
        return this != LANNER;
    }

    Provider provider() {
        return switch (this) {
            case LANNER -> new LannerProvider();
            case ARTEMIS -> ArtemisProvider.untuned();
            case ARTEMIS_MAPPED_0 -> ArtemisProvider.tuned(JournalType.MAPPED, 0);
            case ARTEMIS_MAPPED_20 -> ArtemisProvider.tuned(JournalType.MAPPED, SHORT_TIMEOUT_NS);
            case ARTEMIS_NIO_20 -> ArtemisProvider.tuned(JournalType.NIO, SHORT_TIMEOUT_NS);
            case CLASSIC -> new ClassicProvider(ClassicProvider.Tuning.NONE);
            case CLASSIC_DIRECT -> new ClassicProvider(ClassicProvider.Tuning.DIRECT);
            case CLASSIC_STORE_FIRST -> new ClassicProvider(ClassicProvider.Tuning.STORE_FIRST);
        };
    }
}
