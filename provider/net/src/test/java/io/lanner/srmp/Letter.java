package io.lanner.srmp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.srmp.format.PostContent;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** A post as another machine would write it, made without Lanner's own writer. */
final class Letter {
    static final String SENDER = "5eed0001-0002-4003-8004-00000000a005";
    static final String STREAM = "uid:" + SENDER + "\\7700000000000000001";

    private static final String BOUNDARY = "MSMQ - SOAP boundary, 41";

    String to;
    String action = "MSMQ:";
    int number;
    String via = "";
    String sentAt = "20260301T080910";
    String expiresAt = "20380119T031407";
    String services = "";
    String others = "";
    String msmq = "";
    byte[] body = {};
    byte[] extension = {};

    Letter(String queue, int number) {
        this.to = "http://127.0.0.1/msmq/private$/" + queue;
        this.number = number;
    }

    Letter durable() {
        services = "<durable/>" + services;
        return this;
    }

    Letter with(Consumer<Letter> change) {
        change.accept(this);
        return this;
    }

    Letter saying(String text) {
        body = ("<?xml version=\"1.0\"?>\r\n<string>" + text + "</string>").getBytes(UTF_8);
        return this;
    }

    /** Takes what follows its number in the stream's element. */
    Letter inStream(String stream, int current, String more) {
        others += "<stream se:mustUnderstand=\"1\"><streamId>%s</streamId><current>%d</current>%s</stream>"
                .formatted(stream, current, more);
        return durable().saying("m" + current);
    }

    String envelope() {
        return """
                <se:Envelope xmlns:se="http://schemas.xmlsoap.org/soap/envelope/" xmlns="http://schemas.xmlsoap.org/srmp/">
                  <se:Header>
                    <path xmlns="http://schemas.xmlsoap.org/rp/" se:mustUnderstand="1">
                      <action>%s</action><to>%s</to><id>uuid:%d@%s</id><rev><via>%s</via></rev>
                    </path>
                    <properties se:mustUnderstand="1">
                      <expiresAt>%s</expiresAt><sentAt>%s</sentAt>
                    </properties>
                    <services se:mustUnderstand="1">%s</services>%s
                    <Msmq xmlns="msmq.namespace.xml">%s<SourceQmGuid>%s</SourceQmGuid></Msmq>
                  </se:Header>
                  <se:Body></se:Body>
                </se:Envelope>""".formatted(action, to, number, SENDER, via, expiresAt, sentAt, services, others, msmq, SENDER);
    }

    PostContent content() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        part(out, "Content-Type: text/xml; charset=UTF-8", envelope().getBytes(UTF_8));
        part(out, "Content-Id: body@" + SENDER, body);
        if (extension.length > 0) {
            part(out, "Content-Id: extension@" + SENDER, extension);
        }
        out.writeBytes(("--" + BOUNDARY + "--\r\n").getBytes(UTF_8));
        return new PostContent("multipart/related; boundary=\"" + BOUNDARY + "\"; type=text/xml", out.toByteArray());
    }

    private static void part(ByteArrayOutputStream out, String header, byte[] bytes) {
        String head = "--" + BOUNDARY + "\r\n" + header + "\r\nContent-Length: " + bytes.length + "\r\n\r\n";
        out.writeBytes(head.getBytes(UTF_8));
        out.writeBytes(bytes);
    }
}
