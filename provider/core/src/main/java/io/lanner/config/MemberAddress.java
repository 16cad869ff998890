package io.lanner.config;

import io.lanner.api.ErrorCode;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A cluster's member, and where the others reach it. */
public record MemberAddress(String name, Endpoint endpoint) {
    public static final int DEFAULT_PORT = 18110;

    /** It becomes a directory's name and a certificate's. */
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_.-]{0,62}");

    /** Parses {@code NAME@HOST[:PORT]}, several times with commas or blanks between. Names are taken in lower case. */
    public static List<MemberAddress> parseAll(String text) {
        List<MemberAddress> members = Arrays.stream(text.split("[,\\s]+"))
                .filter(member -> !member.isBlank())
                .map(MemberAddress::parse)
                .toList();
        checkDistinct(members, MemberAddress::name);
        checkDistinct(members, MemberAddress::endpoint);
        return members;
    }

    public static String join(List<MemberAddress> members) {
        return members.stream().map(MemberAddress::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return name + "@" + endpoint;
    }

    private static MemberAddress parse(String text) {
        String[] parts = text.split("@", 2);
        String name = parts[0].strip().toLowerCase(Locale.ROOT);
        if (parts.length < 2 || !NAME.matcher(name).matches()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "'" + text.strip() + "' is not NAME@HOST:PORT, as in a@mq1:" + DEFAULT_PORT
                            + ". A name has up to 63 letters, digits, dots, dashes and underscores.");
        }
        Endpoint endpoint = Endpoint.parse(parts[1], DEFAULT_PORT);
        if (endpoint.port() == 0 || endpoint.isEveryAddress()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "Member " + name + " needs the address at which the others reach it, not " + endpoint + ".");
        }
        return new MemberAddress(name, endpoint);
    }

    private static void checkDistinct(List<MemberAddress> members, Function<MemberAddress, Object> part) {
        Set<Object> seen = new HashSet<>();
        for (MemberAddress member : members) {
            if (!seen.add(part.apply(member))) {
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("Two members have '" + part.apply(member)
                        + "'. Each needs a name of its own, and on one host a port of its own.");
            }
        }
    }
}
