package io.lanner.srmp;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;

import io.lanner.api.Access;
import io.lanner.api.MessageClass;
import io.lanner.api.ReceivedMessage;
import io.lanner.srmp.format.Times;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Message;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceivingTest extends SrmpFixture {
    @Test
    void everyPropertyArrivesAndIsWrittenAgainAsItCame() throws Exception {
        start();
        String details = "<Priority>6</Priority><Journal/><DeadLetter/>"
                + "<Correlation>BAMCAQYFCEeJCgsMDQ4PECoAAAA=</Correlation><Trace/>"
                + "<ConnectorType>00000000-0000-4000-8000-0000000000c1</ConnectorType><App>4000000000</App>"
                + "<BodyType>768</BodyType><HashAlgorithm>32772</HashAlgorithm>"
                + "<Eod><ConnectorId>00000000-0000-4000-8000-0000000000c2</ConnectorId></Eod>"
                + "<Provider><Type>1</Type><Name>Base</Name></Provider>";
        String lists = "<DestinationMqf>http://x/msmq/a http://y/msmq/a</DestinationMqf><TTrq>20370301T080910</TTrq>";
        here.post(new Letter("orders", 9).durable().with(letter -> {
            letter.action = "MSMQ: hood &amp; jess ";
            letter.via = win.url("replies");
            letter.expiresAt = "20370401T000000";
            letter.msmq = details + lists;
            letter.body = new byte[] {0, 1, -1};
            letter.extension = new byte[] {7};
        }));

        Message message = here.receive("orders");

        assertThat(message.getBody(byte[].class)).containsExactly(0, 1, -1);
        assertThat(message.getJMSMessageID()).isEqualTo("ID:" + Letter.SENDER + ":9");
        assertThat(message.getJMSCorrelationID()).isEqualTo("ID:01020304-0506-4708-890a-0b0c0d0e0f10:42");
        assertThat(message.getJMSPriority()).isEqualTo(7);
        assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(Instant.ofEpochMilli(message.getJMSTimestamp())).hasToString("2026-03-01T08:09:10Z");
        assertThat(Instant.ofEpochMilli(message.getJMSExpiration())).hasToString("2037-04-01T00:00:00Z");
        assertThat(message.getStringProperty("JMS_MSMQ_Label")).isEqualTo(" hood & jess ");
        assertThat(message.getLongProperty("JMS_MSMQ_AppSpecific")).isEqualTo(4_000_000_000L);
        assertThat(message.getLongProperty("JMS_MSMQ_BodyType")).isEqualTo(768);
        assertThat(message.getStringProperty("JMS_MSMQ_SourceMachine")).isEqualTo(Letter.SENDER);

        here.jms.createProducer().setPriority(7).send(message.getJMSReplyTo(), message);

        OtherMachine.Request again = win.next();
        assertThat(again.path()).isEqualTo("/msmq/private$/replies");
        assertThat(again.element("action")).isEqualTo("MSMQ: hood &amp; jess ");
        assertThat(again.element("Msmq")).startsWith("<Class>0</Class>" + details);
        assertThat(again.element("DestinationMqf")).isEqualTo("http://x/msmq/a http://y/msmq/a");
        assertThat(again.body()).containsExactly(0, 1, -1);
        assertThat(again.content()).containsPattern("Content-Id: extension@\\S+\r\n\r\n\\x07--MSMQ");
    }

    @Test
    void aRepeatIsDroppedAlsoAfterAKillAndAnExpressMessageDoesNotOutlastOne() throws Exception {
        start("queue.audit.srmp=true");
        Letter durable = new Letter("orders", 1).durable().saying("kept");
        Letter express = new Letter("orders", 2).saying("brief");
        for (Letter letter : List.of(durable, express, durable, express)) {
            assertThat(here.post(letter)).isEqualTo(200);
        }
        assertThat(here.manager.refresh("orders").messages()).isEqualTo(2);

        here.killAndRestart();

        assertThat(here.post(durable)).isEqualTo(200);
        assertThat(here.post(new Letter("audit", 1).saying("same id"))).isEqualTo(200);
        assertThat(here.texts("orders")).containsExactly("kept");
        assertThat(here.texts("audit")).containsExactly("same id");
    }

    @Test
    void repeatsThatArriveTogetherAreTakenOnce() throws Exception {
        start();
        IntStream.range(0, 200)
                .parallel()
                .forEach(post -> assertThatCode(() -> assertThat(here.post(new Letter("orders", post % 100).durable()))
                                .isEqualTo(200))
                        .doesNotThrowAnyException());

        assertThat(here.drain("orders")).hasSize(100);
    }

    @Test
    void whatHasNoPlaceHereIsRefusedWithTheCause() throws Exception {
        start(
                "queue.closed.label=x",
                "queue.ledger.srmp=true",
                "queue.ledger.kind=transactional",
                "queue.plain.srmp=true",
                "queue.plain.kind=non-transactional");
        Map<Letter, String> causes = Map.of(
                new Letter("missing", 1),
                "no queue 'missing' that is open",
                new Letter("closed", 1),
                "no queue 'closed' that is open",
                new Letter("ledger", 1),
                "is transactional",
                new Letter("orders", 1).inStream(Letter.STREAM, 1, opening().replace(win.url(), here.url())),
                "that is open",
                first("plain"),
                "is non-transactional",
                new Letter("orders", 1).with(letter -> letter.to = "http://elsewhere/msmq/private$/orders"),
                "another machine",
                new Letter("orders", 1).with(letter -> letter.expiresAt = "soon"),
                "<expiresAt>",
                new Letter("orders", 1).with(letter -> letter.msmq = "<Priority>8</Priority>"),
                "<Priority>",
                new Letter("orders", 1).with(letter -> letter.others = "<novel se:mustUnderstand=\"1\"/>"),
                "<novel>",
                new Letter("orders", 1)
                        .with(letter -> letter.services = deliveryReceipt(here.url() + "/msmq/private$/closed")),
                "that is open");
        for (Map.Entry<Letter, String> cause : causes.entrySet()) {
            HttpResponse<String> answer = here.post(cause.getKey().content());

            assertThat(answer.body()).contains(cause.getValue());
            assertThat(answer.statusCode()).isEqualTo(400);
        }
        assertThat(here.manager.info().bytes()).isZero();
    }

    @Test
    void aDurableMessageThatMsmqWouldDiscardIsADeadLetter() throws Exception {
        start("queue.orders.quota=1");
        for (int number = 0; number < 4; number++) {
            Letter letter = new Letter("orders", number).saying(number < 2 ? "x".repeat(2000) : "late");
            letter.expiresAt = number < 2 ? letter.expiresAt : "20260301T080000";

            assertThat(here.post(number % 2 == 0 ? letter : letter.durable())).isEqualTo(200);
        }
        here.killAndRestart();

        assertThat(here.drain("orders")).isEmpty();
        assertThat(here.drain(DEAD))
                .map(ReceivedMessage::messageClass)
                .containsExactly(MessageClass.NACK_Q_EXCEED_QUOTA, MessageClass.NACK_RECEIVE_TIMEOUT);
    }

    @Test
    void anExpressPostThatHasExpiredGoesToItsQueuesExpiryQueue() throws Exception {
        start("queue.orders.expiryQueue=late");

        here.post(new Letter("orders", 1).saying("late").with(letter -> letter.expiresAt = "20260301T090000"));

        assertThat(here.drain("orders")).isEmpty();
        assertThat(here.receive("late").getBody(String.class)).isEqualTo("late");
    }

    @Test
    void aPostKeepsTheTimeThatItHasLeftAsFarAsThatCanBeKnown() throws Exception {
        start();
        long hour = 3_600_000;
        for (int hoursWrong : List.of(-5, 5)) {
            long theirsMs = System.currentTimeMillis() + hoursWrong * hour;
            String date =
                    RFC_1123_DATE_TIME.format(Instant.ofEpochMilli(theirsMs).atOffset(ZoneOffset.UTC));
            here.post(
                    timed(10 + hoursWrong, theirsMs - 2 * hour, theirsMs + hour).content(), "Date", date);
        }
        long nowMs = System.currentTimeMillis();
        here.post(timed(1, nowMs + 5 * hour, nowMs + 6 * hour));
        here.post(timed(2, nowMs - 5 * hour, nowMs + hour));

        assertThat(here.drain(DEAD)).isEmpty();
        for (int i = 0; i < 4; i++) {
            assertThat(here.receive("orders").getJMSExpiration()).isCloseTo(nowMs + hour, within(300_000L));
        }
    }

    private static Letter timed(int number, long sentMs, long expiresMs) {
        return new Letter("orders", number).durable().saying("timed").with(letter -> {
            letter.sentAt = Times.write(sentMs);
            letter.expiresAt = Times.write(expiresMs);
        });
    }

    @Test
    void aFullManagerPutsAMessageOffAndTakesItLater() throws Exception {
        start("quota=2");
        Letter second = new Letter("orders", 2).durable().saying("y".repeat(1000));
        here.post(new Letter("orders", 1).durable().saying("x".repeat(1000)));

        assertThat(here.post(second)).isEqualTo(500);
        assertThat(here.drain("orders")).hasSize(1);
        assertThat(here.post(second)).isEqualTo(200);
        assertThat(here.drain("orders")).hasSize(1);
    }

    @Test
    void receiptsTellOfArrivalReceivingAndPurging() throws Exception {
        start();
        String admin = "http://win/msmq/private$/admin";
        String requests = deliveryReceipt(admin) + "<commitmentReceiptRequest><sendTo>" + admin
                + "</sendTo><positiveOnly/><negativeOnly/></commitmentReceiptRequest>";
        here.post(new Letter("orders", 5)
                .with(letter -> letter.services = requests)
                .with(letter -> letter.action = "MSMQ:hood"));

        OtherMachine.Request arrived = win.next();
        assertThat(arrived.type()).isEqualTo("text/xml");
        assertThat(arrived.element("action")).isEqualTo("MSMQ:hood");
        assertThat(arrived.element("to")).isEqualTo(admin);
        assertThat(arrived.element("via")).isEqualTo("http://127.0.0.1/msmq/private$/orders");
        assertThat(arrived.element("deliveryReceipt"))
                .matches("<receivedAt>\\d{8}T\\d{6}</receivedAt><id>uuid:5@" + Letter.SENDER + "</id>");
        assertThat(arrived.element("Class")).isEqualTo("2");

        here.drain("orders");
        OtherMachine.Request received = win.next();
        assertThat(received.element("decision")).isEqualTo("positive");
        assertThat(received.element("Class")).isEqualTo("16384");

        here.post(new Letter("orders", 6).saying("secret").with(letter -> letter.services = requests));
        here.manager.open("orders", Access.RECEIVE).purge();
        OtherMachine.Request purged = win.next(request -> request.content().contains("<decision>"));
        assertThat(purged.element("commitmentReceipt")).contains("negative", "uuid:6@");
        assertThat(purged.element("Class")).isEqualTo("49153");
        assertThat(purged.content()).doesNotContain("secret");
    }

    @Test
    void noReceiptGoesToAMachineThatIsNoPeer() throws Exception {
        start("peer.win.url=");

        assertThat(here.post(
                        new Letter("orders", 1).with(letter -> letter.services = deliveryReceipt(win.url("admin")))))
                .isEqualTo(200);

        assertThat(here.drain("orders")).hasSize(1);
        assertThat(here.manager.outgoing()).isEmpty();
    }

    @Test
    void aStreamIsTakenOnceAndInOrderAcrossAKill() throws Exception {
        start();
        for (Letter letter : List.of(next(2, ""), first("orders"), next(3, ""), first("orders"), next(2, ""))) {
            assertThat(here.post(letter)).isEqualTo(200);
        }
        OtherMachine.Request receipt =
                win.next(request -> request.element("lastOrdinal").equals("2"));
        assertThat(receipt.path()).isEqualTo("/msmq/private$/order_queue$?SenderStream=aB1");
        assertThat(receipt.element("action")).isEqualTo("MSMQ:QM Ordering Ack");
        assertThat(receipt.element("streamId")).isEqualTo(Letter.STREAM);
        assertThat(receipt.element("Msmq")).startsWith("<Class>255</Class><Priority>0</Priority>");

        here.killAndRestart();
        for (Letter letter : List.of(
                first("orders"), next(2, ""), next(6, "<previous>5</previous>"), next(5, "<previous>2</previous>"))) {
            here.post(letter);
        }

        win.next(request -> request.element("lastOrdinal").equals("5"));
        assertThat(here.texts("orders")).containsExactly("m1", "m2", "m5");
    }

    @Test
    void aDelayedStartOfAnEarlierStreamIsARepeat() throws Exception {
        start();
        here.post(first("orders"));
        here.post(new Letter("orders", 1)
                .inStream(Letter.STREAM + "0", 1, opening())
                .saying("later"));

        here.post(first("orders"));

        assertThat(here.texts("orders")).containsExactly("m1", "later");
    }

    @Test
    void aSenderThatWantsDeadLettersGetsOneFinalReceipt() throws Exception {
        start();
        here.post(first("orders").with(letter -> letter.msmq = "<DeadLetter/><Eod><First/><Last/></Eod>"));
        here.killAndRestart();

        Message message = here.receive("orders");

        assertThat(message.getBooleanProperty("JMS_MSMQ_LastInTransaction")).isTrue();
        OtherMachine.Request receipt = win.next(request -> request.content().contains("<decision>positive"));
        assertThat(receipt.element("streamReceipt")).contains(Letter.STREAM, "<lastOrdinal>1<");
        assertThat(receipt.element("action")).isEqualTo("MSMQ:QM Ordering Ack");
        here.jms.createProducer().send(here.jms.createQueue("orders"), message);
        assertThat(here.receive("orders").propertyExists("JMS_MSMQ_Stream")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"MSMQ:payments,", "'MSMQ:orders,payments',", "MSMQ:orders, orders", "MSMQ:DL=1, DL=1"})
    void aQueueThatIsClosedCannotBeNamedForReplies(String via, String kept) throws Exception {
        start("queue.payments.label=x");

        here.post(new Letter("orders", 1).with(letter -> letter.via = via));

        assertThat(here.drain("orders").get(0).message().responseQueue()).isEqualTo(Optional.ofNullable(kept));
    }

    @Test
    void aMessageOfAnUnknownStreamIsIgnoredWithTheCause() throws Exception {
        start();

        HttpResponse<String> answer = here.post(next(57, "").content());

        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.body()).contains("Message 57", "the one before it");
    }

    private Letter first(String queue) {
        return new Letter(queue, 1).inStream(Letter.STREAM, 1, opening());
    }

    private String opening() {
        return "<start><sendReceiptsTo>\n" + win.url()
                + "/MSMQ/PRIVATE$/order_queue$?SenderStream=aB1\n</sendReceiptsTo></start>";
    }

    private static Letter next(int current, String more) {
        return new Letter("orders", current).inStream(Letter.STREAM, current, more);
    }

    private static String deliveryReceipt(String url) {
        return "<deliveryReceiptRequest><sendTo>" + url + "</sendTo></deliveryReceiptRequest>";
    }
}
