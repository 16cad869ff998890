package io.lanner.it.benchmark.load;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
    @Test
    void receiversMayShareASequence() {
        assertThatCode(() -> audit(5, receiver(0, 3, 4), receiver(1, 2))).doesNotThrowAnyException();
    }

    @Test
    void sequencesKeepNoOrderAmongThemselves() {
        Receipts receipts = new Receipts(2);
        receipts.add(1, 0);
        receipts.add(1, 1);
        receipts.add(0, 0);

        assertThatCode(() -> Receipts.audit(List.of(receipts), 2, sequence -> sequence + 1))
                .doesNotThrowAnyException();
    }

    @Test
    void aLostMessageIsCaught() {
        assertThatThrownBy(() -> audit(4, receiver(0, 3), receiver(1))).hasMessage("Message 2 of sequence 0 was lost");
    }

    @Test
    void aLostLastMessageIsCaught() {
        assertThatThrownBy(() -> audit(3, receiver(0, 1))).hasMessage("Message 2 of sequence 0 was lost");
    }

    @Test
    void aMessageThatOneReceiverHasTwiceIsCaught() {
        assertThatThrownBy(() -> receiver(0, 1, 1)).hasMessage("Message 1 of sequence 0 came twice");
    }

    @Test
    void aMessageThatTwoReceiversHaveIsCaughtEvenIfALossEvensTheCount() {
        assertThatThrownBy(() -> audit(4, receiver(0, 1), receiver(1, 3)))
                .hasMessage("Message 1 of sequence 0 came twice");
    }

    @Test
    void aReorderedMessageIsCaught() {
        assertThatThrownBy(() -> receiver(0, 2, 1)).hasMessage("Message 1 of sequence 0 came out of order");
    }

    @Test
    void aMessageThatWasNeverSentIsCaught() {
        assertThatThrownBy(() -> audit(2, receiver(0, 1, 2))).hasMessage("Message 2 of sequence 0 was never sent");
    }

    private static Receipts receiver(int... numbers) {
        Receipts receipts = new Receipts(1);
        IntStream.of(numbers).forEach(number -> receipts.add(0, number));
        return receipts;
    }

    private static void audit(int sent, Receipts... receivers) {
        Receipts.audit(List.of(receivers), 1, sequence -> sent);
    }
}
