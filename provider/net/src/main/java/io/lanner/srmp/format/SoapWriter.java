package io.lanner.srmp.format;

import io.lanner.api.Acknowledge;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.StreamMark;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a post's SOAP envelope, with the elements and in the order of MC-MQSRM's sections 2.2 and 3.1.7.2.4. */
final class SoapWriter {
    private static final String SOAP = "http://schemas.xmlsoap.org/soap/envelope/";

    /** What a label begins with, and the name of a queue that has no URL. */
    static final String PREFIX = "MSMQ:";

    private static final String MANDATORY = " se:mustUnderstand=\"1\"";

    private final Tags out = new Tags();
    private final Post post;
    private final Headers headers;
    private final Map<String, @Nullable Object> properties;
    private final MessageClass messageClass;

    private SoapWriter(Post post, Headers headers) {
        this.post = post;
        this.headers = headers;
        this.properties = headers.properties();
        this.messageClass = MsmqProperties.messageClass(properties);
    }

    static boolean isReceipt(Headers headers) {
        return MsmqProperties.messageClass(headers.properties()) != MessageClass.NORMAL;
    }

    static byte[] write(Post post, Headers headers, long bodyType) {
        return new SoapWriter(post, headers).envelope(bodyType);
    }

    private byte[] envelope(long bodyType) {
        out.element("se:Envelope xmlns:se=\"" + SOAP + "\" xmlns=\"http://schemas.xmlsoap.org/srmp/\"", () -> {
            out.element("se:Header", () -> header(bodyType));
            out.element("se:Body", () -> {});
        });
        return out.toBytes();
    }

    private void header(long bodyType) {
        out.element("path xmlns=\"http://schemas.xmlsoap.org/rp/\"" + MANDATORY, this::path);
        out.element("properties" + MANDATORY, () -> {
            out.text("expiresAt", Times.writeDeadline(headers.expiration()));
            out.text("sentAt", Times.write(headers.timestamp()));
        });
        services();
        Post.Place place = post.place();
        if (place != null) {
            out.element("stream" + MANDATORY, () -> stream(place));
        }
        if (isReceipt(headers)) {
            receipts();
        }
        out.element("Msmq xmlns=\"msmq.namespace.xml\"", () -> msmq(bodyType));
        if (!isReceipt(headers)) {
            JmsHeader.write(headers, out);
        }
    }

    private void path() {
        out.text("action", PREFIX + Objects.toString(properties.get(MsmqProperties.LABEL), ""), "The label");
        out.text("to", post.to().url());
        out.text("id", SrmpIds.write(headers.id()));
        Address replyTo = headers.replyTo();
        if (replyTo != null) {
            out.element("rev", () -> out.text("via", via(replyTo)));
        }
    }

    private static String via(Address replyTo) {
        if (replyTo.isTopic() || replyTo.elements().size() > 1) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE.because(
                    "By SRMP, replies go to one queue, and '" + replyTo + "' is not that.");
        }
        FormatName name;
        try {
            name = FormatName.parse(replyTo.name());
        } catch (MessageQueueException onlyWindowsHasIt) {
            return PREFIX + replyTo.name();
        }
        return name.isHttp() ? name.url() : PREFIX + (name.form() == FormatName.Form.PATH ? direct(name) : name);
    }

    private static String direct(FormatName path) {
        return "DIRECT=OS:" + path.location() + (path.isPrivate() ? "\\private$\\" : "\\") + path.queue();
    }

    private void services() {
        int flags = MsmqProperties.acknowledgeFlags(properties);
        boolean arrival = (flags & Acknowledge.POS_ARRIVAL.flag()) != 0;
        boolean positive = (flags & Acknowledge.POS_RECEIVE.flag()) != 0;
        boolean negative = (flags & Acknowledge.NEG_RECEIVE.flag()) != 0;
        boolean durable = post.delivery() == Delivery.RECOVERABLE;
        if (!(durable || arrival || positive || negative)) {
            return;
        }
        out.element("services" + MANDATORY, () -> {
            out.flag("durable", durable);
            if (arrival) {
                out.element("deliveryReceiptRequest", this::sendTo);
            }
            if (positive || negative) {
                out.element("commitmentReceiptRequest", () -> {
                    sendTo();
                    out.flag("positiveOnly", positive);
                    out.flag("negativeOnly", negative);
                });
            }
        });
    }

    private void sendTo() {
        FormatName admin = FormatName.parse(
                MsmqProperties.adminQueue(properties).orElseThrow().name());
        if (!admin.isHttp()) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE.because("By SRMP, acknowledgments go to a URL, and '"
                    + admin + "' has none. Give the administration queue as DIRECT=HTTP://HOST/msmq/private$/QUEUE.");
        }
        out.text("sendTo", admin.url());
    }

    private void stream(Post.Place place) {
        out.text("streamId", place.stream());
        out.text("current", place.current());
        if (place.previous() != 0) {
            out.text("previous", place.previous());
        }
        FormatName receiptsTo = place.receiptsTo();
        if (receiptsTo != null) {
            out.element("start", () -> out.text("sendReceiptsTo", receiptsTo.url()));
        }
    }

    private void receipts() {
        if (messageClass == MessageClass.ACK_REACH_QUEUE) {
            out.element("deliveryReceipt", () -> {
                out.text("receivedAt", Times.write(headers.timestamp()));
                original();
            });
        } else if (messageClass != MessageClass.ORDER_ACK) {
            out.element("commitmentReceipt", () -> {
                out.text("decidedAt", Times.write(headers.timestamp()));
                out.text("decision", messageClass.isNegative() ? "negative" : "positive");
                original();
            });
        }
        StreamMark.in(properties)
                .ifPresent(mark -> out.element("streamReceipt", () -> {
                    out.text("streamId", mark.stream());
                    out.text("lastOrdinal", mark.ordinal());
                }));
    }

    private void original() {
        out.text("id", SrmpIds.write(SrmpIds.named(headers.correlationId()).orElse(Post.NO_ID)));
    }

    private void msmq(long bodyType) {
        long journal = MsmqProperties.number(properties, MsmqProperties.JOURNAL, Integer.MAX_VALUE);
        out.text("Class", messageClass.code());
        // MSMQ gives every transactional message the lowest.
        out.text("Priority", post.place() == null ? headers.msmqPriority() : 0);
        out.flag("Journal", (journal & MsmqProperties.JOURNAL_SOURCE) != 0);
        out.flag("DeadLetter", (journal & MsmqProperties.JOURNAL_DEAD_LETTER) != 0);
        out.text("Correlation", SrmpIds.writeCorrelation(headers.correlationId()));
        out.flag("Trace", Boolean.parseBoolean(String.valueOf(properties.get(MsmqProperties.TRACE))));
        write(Details.CONNECTOR_TYPE, Details.APP);
        out.text("BodyType", bodyType);
        write(Details.HASH_ALGORITHM);
        if (post.firstInTransaction() || post.lastInTransaction() || Details.CONNECTOR_ID.isIn(properties)) {
            out.element("Eod", () -> {
                out.flag("First", post.firstInTransaction());
                out.flag("Last", post.lastInTransaction());
                write(Details.CONNECTOR_ID);
            });
        }
        if (Details.PROVIDER_TYPE.isIn(properties) || Details.PROVIDER_NAME.isIn(properties)) {
            out.element("Provider", () -> write(Details.PROVIDER_TYPE, Details.PROVIDER_NAME));
        }
        // Windows puts this in place of the GUID in the id. Any other would make different messages look like repeats.
        out.text("SourceQmGuid", headers.id().incarnation());
        write(Details.DESTINATION_MQF, Details.ADMIN_MQF, Details.RESPONSE_MQF);
        out.text("TTrq", Times.writeDeadline(post.message().arrivalDeadline()));
    }

    private void write(Details... details) {
        for (Details detail : details) {
            detail.write(properties, out);
        }
    }
}
