package io.lanner.srmp;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.srmp.format.Post;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PostDatesTest {
    @Test
    void aPostsDateIsCorrectedOnceItsErrorIsCertainAndLargeBesideItsTimer() {
        long dateMs = 1_800_000_000_000L;
        HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
        request.headers()
                .set(
                        "Date",
                        RFC_1123_DATE_TIME.format(Instant.ofEpochMilli(dateMs).atOffset(ZoneOffset.UTC)));
        Headers headers = new Headers(
                Post.NO_ID,
                4,
                dateMs + 2000,
                dateMs,
                dateMs,
                BodyType.NONE,
                Address.queue("orders"),
                null,
                null,
                null,
                Map.of());
        Post brief = new Post(
                FormatName.parse("DIRECT=HTTP://localhost/msmq/private$/orders"),
                Envelope.of(headers, new byte[0]),
                Delivery.EXPRESS,
                false,
                false,
                null);

        assertThat(LongStream.of(-900, 0, 1100, 1900)
                        .map(lateMs -> PostDates.byOwnClock(brief, request, dateMs + lateMs)
                                        .message()
                                        .timestamp()
                                - dateMs))
                .containsExactly(-900L, 0L, 0L, 1900L);
    }
}
