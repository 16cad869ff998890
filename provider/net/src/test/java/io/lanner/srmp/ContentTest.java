package io.lanner.srmp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.srmp.format.Post;
import io.lanner.srmp.format.PostContent;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ContentTest {
    private static final FormatName TO = FormatName.parse("DIRECT=HTTP://win/msmq/private$/orders");

    static Stream<Arguments> texts() {
        String document = "<?xml version=\"1.0\"?>\r\n<Order xmlns:xsd=\"x\"><string>\u00e9</string></Order>";
        return Stream.of(
                Arguments.of(
                        0,
                        "<?xml version=\"1.0\"?>\r\n<string> a\r\n&lt;\u00e9 </string>".getBytes(UTF_8),
                        " a\r\n<\u00e9 "),
                Arguments.of(0, "\uFEFF<?xml version=\"1.0\" encoding=\"UTF-8\"?><string />\r\n".getBytes(UTF_8), ""),
                Arguments.of(0, document.getBytes(UTF_8), document),
                Arguments.of(31, "\u00e9\uD83E\uDD85".getBytes(UTF_16LE), "\u00e9\uD83E\uDD85"),
                Arguments.of(8, "hood\0".getBytes(UTF_16LE), "hood"),
                Arguments.of(30, "hood".getBytes(US_ASCII), "hood"));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void aFormattersStringOrDocumentIsText(int bodyType, byte[] body, String text) {
        Envelope message = read(bodyType, body);
        Envelope again = PostContent.of(post(message)).read(0).message();

        assertThat(new Decoder(message.body()).getString()).isEqualTo(text);
        assertThat(again.body()).isEqualTo(message.body());
        assertThat(again.headers().properties()).isEqualTo(message.headers().properties());
    }

    static Stream<Arguments> others() {
        return Stream.of(
                Arguments.of(0, "plain".getBytes(UTF_8)),
                Arguments.of(0, "<?xml version=\"1.0\"?><string>cut".getBytes(UTF_8)),
                Arguments.of(0, "<?xml version=\"1.0\" encoding=\"windows-1252\"?><a>\u00e9</a>".getBytes(ISO_8859_1)),
                Arguments.of(31, new byte[] {1, 2, 3}),
                Arguments.of(30, new byte[] {-23}),
                Arguments.of(0x300, HexFormat.of().parseHex("aced0005")),
                Arguments.of(0x1011, "<?xml version=\"1.0\"?><string/>".getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("others")
    void anythingElseIsBytesWithItsType(int bodyType, byte[] body) {
        Envelope message = read(bodyType, body);

        assertThat(message.headers().bodyType()).isEqualTo(BodyType.BYTES);
        assertThat(message.body()).isEqualTo(body);
        assertThat(message.headers().properties()).containsEntry(MsmqProperties.BODY_TYPE, (long) bodyType);
    }

    @Test
    void aDocumentNoLongerNamesAnEncodingThatItIsNotIn() {
        PostContent written =
                PostContent.of(post(text("<?xml version=\"1.0\" encoding=\"utf-16\"?><a>\u00e9</a>", Map.of())));

        assertThat(written.bytes()).asString(UTF_8).contains("\r\n\r\n<?xml version=\"1.0\"?><a>\u00e9</a>--MSMQ");
    }

    @Test
    void aDeadlineBefore1970HasPassedAndIsWrittenAsItIsRead() {
        Letter letter = new Letter("orders", 1);
        letter.expiresAt = "19380119T031407";
        Post post = letter.content().read(0);

        assertThat(post.message().expiration()).isEqualTo(1000);
        assertThat(PostContent.of(post).read(0).message().expiration()).isEqualTo(1000);
    }

    @Test
    void partsWithoutLengthsAreFoundByTheirBoundary() {
        String content = "ignored\r\n--b\r\nContent-Type: text/xml\r\n\r\n" + new Letter("orders", 1).envelope()
                + "\r\n--b\r\nContent-ID: <Body@x>\r\n\r\nplain\r\n--b--";

        Post post = new PostContent("Multipart/Related;type=text/xml;boundary=b", content.getBytes(UTF_8)).read(0);

        assertThat(post.message().body()).asString(UTF_8).isEqualTo("plain");
    }

    @Test
    void aRequestThatIsCutShortIsRefused() {
        PostContent whole = new Letter("orders", 1).saying("hood").content();
        for (int length = 0; length < whole.bytes().length - 2; length++) {
            PostContent cut = new PostContent(whole.type(), Arrays.copyOf(whole.bytes(), length));

            assertThatThrownBy(() -> cut.read(0)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Property(seed = "1", tries = 300)
    void anyCorrelationIdIsEchoedAsItCame(@ForAll @Size(20) byte[] id) {
        String element = "<Correlation>" + Base64.getEncoder().encodeToString(id) + "</Correlation>";
        Post post = new Letter("orders", 1)
                .with(letter -> letter.msmq = element)
                .content()
                .read(0);

        assertThat(PostContent.of(post).bytes()).asString(UTF_8).contains(element);
    }

    @Property(seed = "1", tries = 300)
    void textIsReadAsItWasWrittenOrIsRefused(@ForAll String text, @ForAll boolean activeX) {
        Post post = post(text(text, Map.of(MsmqProperties.FORMATTER, activeX ? "ActiveX" : "string", "copy", text)));
        if (text.chars().anyMatch(c -> (c < ' ' && "\t\r\n".indexOf(c) < 0) || c >= 0xFFFE)) {
            assertThatThrownBy(() -> PostContent.check(post)).hasMessageContaining("cannot carry");
            return;
        }
        Envelope read = PostContent.of(post).read(0).message();

        assertThat(new Decoder(read.body()).getString()).isEqualTo(text);
        assertThat(read.headers().properties()).containsEntry("copy", text);
    }

    private static Envelope read(int bodyType, byte[] body) {
        Letter letter = new Letter("orders", 1);
        letter.msmq = "<BodyType>" + bodyType + "</BodyType>";
        letter.body = body;
        return letter.content().read(0).message();
    }

    private static Envelope text(String text, Map<String, Object> properties) {
        Headers headers =
                new Headers(Post.NO_ID, 4, 0, 0, 0, BodyType.TEXT, Address.of(TO), null, null, null, properties);
        return Envelope.of(headers, new Encoder().putValue(text).toBytes());
    }

    private static Post post(Envelope message) {
        return new Post(TO, message, Delivery.EXPRESS, false, false, null);
    }
}
