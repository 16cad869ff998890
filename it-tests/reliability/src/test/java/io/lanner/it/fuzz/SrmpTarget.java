package io.lanner.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import io.lanner.srmp.format.Post;
import io.lanner.srmp.format.PostContent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an SRMP request: its MIME parts, or an envelope alone, which the fuzzer can then change without breaking a length. What
 * is read must be refused at a send, or be written and read back the same.
 */
final class SrmpTarget implements Target {
    private static final Pattern BOUNDARY = Pattern.compile("MSMQ - SOAP boundary, \\d+");
    private static final FormatName ORDERS = FormatName.parse("DIRECT=HTTP://win:81/msmq/private$/orders?a=b");
    private static final MessageId ID = new MessageId(new UUID(1, -2), 3);
    private static final String STREAM = "uid:" + ID.incarnation() + "\\4";

    private final boolean multipart;

    SrmpTarget(boolean multipart) {
        this.multipart = multipart;
    }

    @Override
    public List<byte[]> seeds() {
        Map<String, @Nullable Object> all = new HashMap<>();
        all.putAll(Map.of(MsmqProperties.LABEL, "label", MsmqProperties.ADMIN_QUEUE, ORDERS.toString(), "own", 1.5));
        all.putAll(Map.of(MsmqProperties.ACKNOWLEDGE, 15, MsmqProperties.JOURNAL, 3, MsmqProperties.TRACE, true));
        all.putAll(Map.of(MsmqProperties.EXTENSION, "AQID", MsmqProperties.PROVIDER_NAME, "name"));
        all.put(MsmqProperties.CONNECTOR_ID, ID.incarnation().toString());
        Map<String, @Nullable Object> last =
                new HashMap<>(Map.of(MsmqProperties.CLASS, MessageClass.NACK_Q_PURGED.code()));
        new StreamMark(STREAM, 1, Address.of(ORDERS)).putIn(last);
        Stream<Post> posts = Stream.of(
                post(all, "a\r\nb", new Post.Place(STREAM, 1, 0, ORDERS)),
                post(Map.of(MsmqProperties.BODY_TYPE, 31), "wide", null),
                post(
                        Map.of(),
                        "<?xml version=\"1.0\"?><a b=\"c\"><![CDATA[d]]></a>",
                        new Post.Place(STREAM, 3, 1, null)),
                post(Map.of(MsmqProperties.CLASS, MessageClass.ACK_REACH_QUEUE.code()), "", null),
                post(last, "", null));
        return posts.map(PostContent::of)
                .filter(content -> !multipart || content.type().startsWith("multipart"))
                .map(content -> BOUNDARY.matcher(new String(content.bytes(), ISO_8859_1))
                        .replaceAll("b"))
                .map(text -> multipart ? text : text.replaceFirst("(?s).*(<se:Envelope.*</se:Envelope>).*", "$1"))
                .map(text -> text.getBytes(ISO_8859_1))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        Post post;
        try {
            post = new PostContent(multipart ? "multipart/related; boundary=b" : "text/xml", input).read(0);
        } catch (IllegalArgumentException refusal) {
            return false;
        }
        try {
            PostContent.check(post);
        } catch (MessageQueueException refusal) {
            return true;
        }
        Post again = PostContent.of(post).read(0);
        if (!meaning(again).equals(meaning(post))) {
            throw new AssertionError(meaning(post) + " is read back as " + meaning(again));
        }
        return true;
    }

    /** A receipt is written without its body. */
    private static List<?> meaning(Post post) {
        Headers headers = post.message().headers();
        boolean isReceipt = headers.properties().containsKey(MsmqProperties.CLASS);
        return Arrays.asList(
                post.to(),
                post.delivery(),
                headers.id(),
                headers.expiration(),
                headers.properties().get(MsmqProperties.LABEL),
                isReceipt ? null : headers.correlationId(),
                isReceipt ? null : HexFormat.of().formatHex(post.message().body()));
    }

    private static Post post(Map<String, @Nullable Object> properties, String text, Post.@Nullable Place place) {
        Address orders = Address.of(ORDERS);
        Headers headers = new Headers(ID, 4, 0, 0, 0, BodyType.TEXT, orders, orders, ID.toString(), "type", properties);
        Envelope message = Envelope.of(headers, new Encoder().putValue(text).toBytes());
        return new Post(ORDERS, message, Delivery.RECOVERABLE, true, true, place);
    }
}
