package io.lanner.srmp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.srmp.format.PostContent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafetyTest extends SrmpFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    srmp=0.0.0.0:1 srmp.url=                   | Set srmp.url
                    srmp=0.0.0.0:1                             | srmp.allow
                    srmp=18012                                 | Give the address too
                    srmp.allow=10.0.0.1,winhost                | 'winhost' is not an IP address
                    srmp.allow=10.0.0.300                      | is not an IP address
                    srmp.allow=10.0.0.0/33                     | from 0 to 32
                    srmp.tls=true                              | tls.keyStore
                    srmp.url=linuxhost:18012                   | http://HOST:PORT
                    peer.x.url=http://x/msmq/private$/orders   | no queue
                    peer.x.url=http://x?trustStore=a           | only https://
                    peer.x.transactional=a                     | begins with http
                    peer.win.transactional=a peer.win.nonTransactional=A | both kinds
                    route.x=win                                | serves only its own queues
                    """)
    void anUnsafeOrWrongSettingStopsTheStart(String settings, String cause) {
        assertThatThrownBy(() -> start(settings.split(" ", -1))).hasMessageContaining(cause);
    }

    @Test
    void onlyAllowedAddressesCanPost() throws Exception {
        start("srmp.allow=10.0.0.0/8, ::1, 127.0.0.2/31");
        assertThatThrownBy(() -> here.post(new Letter("orders", 1))).isInstanceOf(IOException.class);

        start("srmp.allow=10.0.0.0/8, 127.0.0.0/31");
        assertThat(here.post(new Letter("orders", 2))).isEqualTo(200);
        assertThat(here.drain("orders")).hasSize(1);
    }

    @Test
    void noEntityIsExpandedOrFetched() throws Exception {
        start();
        String doctype = "<!DOCTYPE string [<!ENTITY x SYSTEM \"" + win.url() + "/entity\">]>";
        Letter letter = new Letter("orders", 1).with(each -> each.action = "MSMQ:&x;");
        HttpResponse<String> answer =
                here.post(new PostContent("text/xml", (doctype + letter.envelope()).getBytes(UTF_8)));
        byte[] body = ("<?xml version=\"1.0\"?>" + doctype + "<string>&x;</string>").getBytes(UTF_8);
        here.post(new Letter("orders", 2).with(each -> each.body = body));

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(answer.body()).contains("DOCTYPE");
        assertThat(here.receive("orders").getBody(byte[].class)).isEqualTo(body);
        here.jms.createProducer().send(here.jms.createQueue("win\\private$\\first"), "x");
        assertThat(win.next().path()).endsWith("first");
    }

    @Test
    void whatIsTooLargeOrFromAWebPageIsRefused() throws Exception {
        start();
        Letter deep = new Letter("orders", 1).with(letter -> letter.others = "<a>".repeat(300) + "</a>".repeat(300));
        Letter wide = new Letter("orders", 1).with(letter -> letter.others = "<a/>".repeat(70_000));

        assertThat(here.post(new Letter("orders", 1).with(letter -> letter.body = new byte[5 << 20])))
                .isEqualTo(413);
        assertThat(here.post(deep)).isEqualTo(400);
        assertThat(here.post(wide)).isEqualTo(400);
        assertThat(here.post(new Letter("orders", 1).content(), "Origin", "http://page.example")
                        .statusCode())
                .isEqualTo(403);
        assertThat(here.drain("orders")).isEmpty();
        for (int number = 0; number < 10; number++) {
            assertThat(here.post(new Letter("orders", number).with(letter -> letter.body = new byte[4 << 20])))
                    .isEqualTo(200);
            assertThat(here.drain("orders")).hasSize(1);
        }
    }

    @Test
    void requestsThatDoNotWaitAreAnsweredInTheirOrder() throws Exception {
        start();
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        for (String queue : List.of("orders", "missing", "ORDERS")) {
            PostContent content = new Letter(queue, requests.size()).durable().content();
            String last = queue.equals("ORDERS") ? "Connection: close\r\n" : "";
            requests.writeBytes(
                    "POST /msmq/q HTTP/1.1\r\nHost: 127.0.0.1\r\n%sContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
                            .formatted(last, content.type(), content.bytes().length)
                            .getBytes(UTF_8));
            requests.writeBytes(content.bytes());
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), here.proxy.port())) {
            requests.writeTo(socket.getOutputStream());

            assertThat(socket.getInputStream().readAllBytes())
                    .asString(UTF_8)
                    .containsSubsequence("1.1 200", "1.1 400", "1.1 200");
        }
    }
}
