package io.lanner.srmp.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a {@code multipart/related} request. Windows gives each one's length, and puts no line end before a boundary. */
final class Mime {
    private static final String TYPE = "multipart/related";
    private static final Pattern BOUNDARY =
            Pattern.compile("(?i);\\s*+boundary\\s*+=\\s*+(?:\"([^\"]{1,70})\"|([^\\s;\"]{1,70}))");
    private static final Set<String> PLAIN_ENCODINGS = Set.of("binary", "8bit", "7bit");
    private static final int MAX_PARTS = 8;
    private static final int MAX_HEADERS = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * One part. The first is the envelope.
     *
     * @param id its {@code PostContent-Id} in lower case, or nothing
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Part(String id, byte[] bytes) {}

    /** A character for each byte. */
    private final String text;

    private final String delimiter;
    private int position;

    private Mime(byte[] bytes, String boundary) {
        this.text = new String(bytes, ISO_8859_1);
        this.delimiter = "--" + boundary;
    }

    static boolean isOfType(String contentType, String type) {
        return contentType.split(";", 2)[0].strip().equalsIgnoreCase(type);
    }

    static List<Part> read(PostContent content) {
        Matcher boundary = BOUNDARY.matcher(content.type());
        if (!isOfType(content.type(), TYPE) || !boundary.find()) {
            throw new IllegalArgumentException("The Content-Type must be text/xml, or " + TYPE + " with a boundary.");
        }
        return new Mime(content.bytes(), boundary.group(1) != null ? boundary.group(1) : boundary.group(2)).parts();
    }

    static PostContent write(List<Part> parts) {
        String boundary = "MSMQ - SOAP boundary, " + RANDOM.nextInt(Integer.MAX_VALUE);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Part part : parts) {
            boolean isEnvelope = part.id().isEmpty();
            String head = "--" + boundary + "\r\n"
                    + "Content-Type: " + (isEnvelope ? "text/xml; charset=UTF-8" : "application/octet-stream") + "\r\n"
                    + "Content-Length: " + part.bytes().length + "\r\n"
                    + (isEnvelope ? "" : "Content-Id: " + part.id() + "\r\n")
                    + "\r\n";
            out.writeBytes(head.getBytes(US_ASCII));
            out.writeBytes(part.bytes());
        }
        out.writeBytes(("--" + boundary + "--\r\n").getBytes(US_ASCII));
        return new PostContent(TYPE + "; boundary=\"" + boundary + "\"; type=text/xml", out.toByteArray());
    }

    private List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        position = find(delimiter) + delimiter.length();
        while (!text.startsWith("--", position)) {
            if (parts.size() == MAX_PARTS) {
                throw new IllegalArgumentException("There are more than " + MAX_PARTS + " MIME parts.");
            }
            line();
            parts.add(part());
        }
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("There is no MIME part.");
        }
        return parts;
    }

    /** Reads a part, and the boundary after it. */
    private Part part() {
        Map<String, String> headers = headers();
        if (!PLAIN_ENCODINGS.contains(headers.getOrDefault("content-transfer-encoding", "binary"))) {
            throw new IllegalArgumentException("A MIME part's Content-Transfer-Encoding must be binary.");
        }
        int start = position;
        String length = headers.get("content-length");
        int end = length == null ? find("\r\n" + delimiter) : endOf(length);
        position = end + (text.startsWith("\r\n", end) ? 2 : 0);
        if (!text.startsWith(delimiter, position)) {
            throw new IllegalArgumentException("No boundary follows a MIME part's Content-Length of " + length + ".");
        }
        position += delimiter.length();
        String id = headers.getOrDefault("content-id", "").replace("<", "");
        return new Part(id, text.substring(start, end).getBytes(ISO_8859_1));
    }

    private int endOf(String length) {
        if (!length.matches("\\d{1,9}") || Integer.parseInt(length) > text.length() - position) {
            throw new IllegalArgumentException("A MIME part's Content-Length is no number, or beyond the request's.");
        }
        return position + Integer.parseInt(length);
    }

    private Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        for (int count = 0; count < MAX_HEADERS; count++) {
            String[] nameAndValue = line().toLowerCase(Locale.ROOT).split(":", 2);
            if (nameAndValue.length == 2) {
                headers.put(nameAndValue[0].strip(), nameAndValue[1].strip());
            } else if (nameAndValue[0].isEmpty()) {
                return headers;
            }
        }
        throw new IllegalArgumentException("A MIME part has more than " + MAX_HEADERS + " headers.");
    }

    private String line() {
        int end = find("\n");
        String line = text.substring(position, end).strip();
        position = end + 1;
        return line;
    }

    private int find(String wanted) {
        int found = text.indexOf(wanted, position);
        if (found < 0) {
            throw new IllegalArgumentException("The MIME parts end before their last boundary.");
        }
        return found;
    }
}
