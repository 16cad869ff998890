package io.lanner.spi.transfer;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a queue manager's queues are, for MSMQ's {@code DIRECT=HTTP} names.
 *
 * @param location its host, with its port unless that is the scheme's own
 */
public record HttpSite(boolean tls, String location) {
    private static final Pattern PORT = Pattern.compile(":\\d+$");

    public static HttpSite of(FormatName httpName) {
        return new HttpSite(httpName.form() == FormatName.Form.DIRECT_HTTPS, httpName.location());
    }

    /** Parses {@code http[s]://HOST[:PORT][/msmq]}. */
    public static HttpSite parse(String url) {
        try {
            return of(FormatName.ofUrl(url.strip().replaceFirst("(?i)(/msmq)?/?$", "") + "/msmq/any"));
        } catch (MessageQueueException e) {
            // It is not quoted, as it may hold a password.
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "An address for SRMP is http://HOST:PORT or https://HOST:PORT, with no user and no queue.");
        }
    }

    /** Returns a location without its port. */
    public static String hostOf(String location) {
        return PORT.matcher(location).replaceFirst("");
    }

    public String host() {
        return hostOf(location);
    }

    /** Returns the name that a queue has here. */
    public FormatName nameOf(FormatName queue) {
        FormatName.Form form = tls ? FormatName.Form.DIRECT_HTTPS : FormatName.Form.DIRECT_HTTP;
        return new FormatName(form, location, queue.isPrivate(), queue.queue(), "");
    }

    /** Tells whether a name leads here. One that asks for TLS never leads to a site without. */
    public boolean has(FormatName httpName) {
        return isSafeFor(httpName) && location.equalsIgnoreCase(httpName.location());
    }

    /** Tells whether a name leads here, given that this is the machine that it calls by name. */
    public boolean has(FormatName httpName, String machine) {
        String port = location.substring(host().length());
        return isSafeFor(httpName)
                && Stream.of(machine, machine + port).anyMatch(httpName.location()::equalsIgnoreCase);
    }

    @Override
    public String toString() {
        return (tls ? "https://" : "http://") + location;
    }

    private boolean isSafeFor(FormatName httpName) {
        return tls || !of(httpName).tls;
    }
}
