package io.lanner.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of a {@code DIRECT=HTTP:} or {@code DIRECT=HTTPS:} name that is a URL. */
final class HttpNames {
    private static final Pattern URL = Pattern.compile(
            "(?is)//(\\[[\\p{XDigit}:.]++]|\\w[\\w.-]*+)(?::(\\d{1,5}))?/msmq/(private(?:\\$|%24)/)?([^/?]++)(\\?.*)?");

    /** Those that a path can have, but which would end a format name or change its meaning, are left out. */
    private static final Pattern UNSAFE_IN_PATH = Pattern.compile("[^\\w.~$!'()*:@=&-]");

    private static final Pattern UNSAFE_IN_QUERY = Pattern.compile("[^\\w.~$!'()*:@=&%/?-]");
    private static final int MAX_PORT = 65_535;

    private HttpNames() {}

    /** Takes what follows the scheme. A query, which Windows adds to the names for its receipts, is part of the queue's name. */
    static FormatName parse(String text, FormatName.Form form, String rest, String suffix) {
        Matcher parts = URL.matcher(rest.strip().replace('\\', '/'));
        if (!parts.matches()) {
            throw malformed(text);
        }
        int usualPort = form == FormatName.Form.DIRECT_HTTPS ? 443 : 80;
        int port = parts.group(2) == null ? usualPort : Integer.parseInt(parts.group(2));
        if (port > MAX_PORT) {
            throw malformed(text);
        }
        String location = parts.group(1) + (port == usualPort ? "" : ":" + port);
        String query = escape(Objects.toString(parts.group(5), ""), UNSAFE_IN_QUERY);
        String queue = FormatName.checkName(text, unescape(text, parts.group(4)).strip() + query);
        if (queue.equalsIgnoreCase("private$")) {
            throw malformed(text);
        }
        return new FormatName(form, location, parts.group(3) != null, queue, suffix);
    }

    static String path(FormatName name) {
        String queue = name.queue();
        int query = queue.indexOf('?', 1);
        // Escaped, anything is read back as it was.
        boolean hasQuery = query > 0
                && !Character.isWhitespace(queue.charAt(query - 1))
                && !UNSAFE_IN_QUERY.matcher(queue.substring(query)).find();
        int end = hasQuery ? query : queue.length();
        return "/msmq/" + (name.isPrivate() ? "private$/" : "") + escape(queue.substring(0, end), UNSAFE_IN_PATH)
                + queue.substring(end);
    }

    private static String escape(String text, Pattern unsafe) {
        HexFormat percents = HexFormat.of().withPrefix("%").withUpperCase();
        return unsafe.matcher(text)
                .replaceAll(found -> percents.formatHex(found.group().getBytes(UTF_8)));
    }

    private static String unescape(String text, String escaped) {
        try {
            // A plus stands for a space only in HTML forms.
            return URLDecoder.decode(escaped.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException strayPercent) {
            throw malformed(text);
        }
    }

    private static MessageQueueException malformed(String text) {
        return ErrorCode.MQ_ERROR_ILLEGAL_FORMATNAME.because("'" + text
                + "' is not a format name. Write it as DIRECT=HTTP://HOST:PORT/msmq/private$/QUEUE, with any % or / in"
                + " the queue's name as %25 or %2F.");
    }
}
