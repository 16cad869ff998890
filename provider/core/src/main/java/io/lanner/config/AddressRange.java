package io.lanner.config;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Values;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One IP address, or all that begin with the same bits. */
public record AddressRange(InetAddress first, int bits) {
    private static final Pattern TEXT =
            Pattern.compile("((?:\\d{1,3}\\.){3}\\d{1,3}|[\\p{XDigit}.]*+:[\\p{XDigit}:.]++)(?:/(\\d{1,3}))?");

    /** Parses {@code ADDRESS[/BITS]}. A host's name is refused, since whoever answers for it would decide who gets in. */
    public static AddressRange parse(String text) {
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches()) {
            throw malformed(text);
        }
        try {
            // In brackets, a wrong address is not looked up as a name.
            String address = parts.group(1);
            InetAddress first = InetAddress.getByName("[" + (address.contains(":") ? "" : "::ffff:") + address + "]");
            int all = first.getAddress().length * Byte.SIZE;
            return new AddressRange(
                    first, parts.group(2) == null ? all : (int) Values.number("The prefix", parts.group(2), 0, all));
        } catch (UnknownHostException e) {
            throw malformed(text);
        }
    }

    public boolean contains(InetAddress address) {
        byte[] wanted = first.getAddress();
        byte[] given = address.getAddress();
        return given.length == wanted.length
                && new BigInteger(1, given).xor(new BigInteger(1, wanted)).bitLength()
                        <= given.length * Byte.SIZE - bits;
    }

    private static MessageQueueException malformed(String text) {
        return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                "'" + text.strip() + "' is not an IP address or a range of them, as in 10.0.0.5 or 10.0.0.0/24.");
    }
}
