package io.lanner.config;

import io.lanner.api.ErrorCode;
import io.lanner.spi.session.Credentials;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code lanner://}, {@code lanners://} or {@code local:} URL says about reaching a queue manager in another process.
 *
 * @param endpoints tried in turn
 * @param socket what a {@code local:} URL has in place of endpoints
 * @param trustStore the certificates to trust, or null for the JVM's own
 * @param timeout how long a call waits for a lost connection to come back
 * @param heartbeat how often an idle connection shows that it is alive
 */
public record RemoteUrl(
        List<Endpoint> endpoints,
        @Nullable LocalSocket socket,
        boolean tls,
        @Nullable Credentials credentials,
        @Nullable KeyFile trustStore,
        Duration timeout,
        Duration heartbeat) {

    public static final String LOCAL = "local:";

    private static final String PLAIN = "lanner://";
    private static final String SECURE = "lanners://";
    private static final String HEARTBEAT = "heartbeat";

    /** How such a URL can begin. */
    public static final List<String> SCHEMES = List.of(PLAIN, SECURE, LOCAL);

    /** The parameters that it reads. */
    public static final List<String> PARAMETERS = List.of(
            UrlParameters.USER,
            UrlParameters.PASSWORD,
            UrlParameters.PASSWORD_FILE,
            UrlParameters.TRUST_STORE,
            UrlParameters.TRUST_STORE_PASSWORD,
            UrlParameters.TIMEOUT,
            HEARTBEAT);

    private static final long DEFAULT_HEARTBEAT_MS = 5000;

    /** A machine that loses its power closes no connection, so only its silence makes a client try another. */
    private static final long CLUSTER_HEARTBEAT_MS = 1000;

    private static final long MIN_HEARTBEAT_MS = 100;
    public static final long MAX_HEARTBEAT_MS = 60_000;

    public static boolean isRemote(String location) {
        return SCHEMES.stream().anyMatch(scheme -> UrlParameters.hasScheme(location, scheme));
    }

    /**
     * Parses a URL.
     *
     * @param location what comes before its parameters
     * @param base what the path of a trust store is relative to
     */
    public static RemoteUrl parse(String location, UrlParameters parameters, Path base) {
        if (!isRemote(location)) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "A remote URL begins with " + PLAIN + " or " + SECURE + ".");
        }
        boolean tls = UrlParameters.hasScheme(location, SECURE);
        boolean local = UrlParameters.hasScheme(location, LOCAL);
        List<Endpoint> endpoints = local ? List.of() : endpointsOf(location.substring((tls ? SECURE : PLAIN).length()));
        long heartbeatMs = endpoints.size() > 1 ? CLUSTER_HEARTBEAT_MS : DEFAULT_HEARTBEAT_MS;
        return new RemoteUrl(
                endpoints,
                local ? new LocalSocket(UrlParameters.directory(location.substring(LOCAL.length()), base)) : null,
                tls,
                parameters.credentials(base),
                parameters.trustStore(base, tls, SECURE),
                parameters.timeout(0),
                parameters.milliseconds(HEARTBEAT, heartbeatMs, MIN_HEARTBEAT_MS, MAX_HEARTBEAT_MS));
    }

    /** Returns it without its parameters. */
    @Override
    public String toString() {
        if (socket != null) {
            return UrlParameters.urlOf(LOCAL, socket.dataDirectory());
        }
        return (tls ? SECURE : PLAIN)
                + endpoints.stream().map(Endpoint::toString).collect(Collectors.joining(","));
    }

    private static List<Endpoint> endpointsOf(String hosts) {
        return Arrays.stream(hosts.strip().replaceFirst("/$", "").split(",", -1))
                .map(Endpoint::parse)
                .distinct()
                .toList();
    }
}
