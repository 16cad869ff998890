package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Scope;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When the log refuses all that it may, the engine's memory and its records still agree. */
class UsedReserveTest extends EngineFixture {
    private static final Address JOURNAL = Address.queue("orders;JOURNAL");

    @BeforeEach
    void sendToAQueueWithAJournal() {
        declare(ORDERS, Map.of("journal", "true"));
        send("waiting");
    }

    @Test
    void aReceiptWhoseCopyIsRefusedIsUndone() {
        log.reserveIsGone.set(true);

        assertThatThrownBy(() -> take(reader(ORDERS), Scope.NONE)).hasMessageContaining("disk is full");

        assertThat(info(ORDERS).messages()).isOne();
        restart();
        assertThat(drain(JOURNAL)).isEmpty();
        assertThat(drain(ORDERS)).containsExactly("waiting");
    }

    @Test
    void aBranchWhoseCopyIsRefusedIsNotPrepared() {
        log.reserveIsGone.set(true);

        assertThatThrownBy(() -> prepare("refused", xid -> take(reader(ORDERS), xid)))
                .hasMessageContaining("disk is full");

        restart();
        assertThat(drain(JOURNAL)).isEmpty();
        assertThat(drain(ORDERS)).containsExactly("waiting");
    }

    @Test
    void theCommitOfAPreparedBranchIsNeverRefused() {
        BranchId branch = prepare("promised", xid -> {
            take(reader(ORDERS), xid);
            send(xid, message("sent", 4, 0), Delivery.RECOVERABLE);
        });
        log.reserveIsGone.set(true);

        session.branches().commit(branch, false).join();

        restart();
        assertThat(drain(JOURNAL)).containsExactly("waiting");
        assertThat(drain(ORDERS)).containsExactly("sent");
    }
}
