package io.lanner.srmp;

import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.UrlParameters;
import io.lanner.spi.transfer.HttpSite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a peer's {@code http://} or {@code https://} URL says.
 *
 * @param trustStore the certificates to trust, or null for the JVM's own
 * @param timeout how long a post waits for its answer
 */
record SrmpUrl(HttpSite site, @Nullable KeyFile trustStore, Duration timeout) {
    private static final long MIN_TIMEOUT_MS = 100;

    /** Takes what the path of a trust store is relative to. */
    static SrmpUrl parse(String url, Path base) {
        HttpSite site = HttpSite.parse(UrlParameters.location(url));
        UrlParameters parameters = UrlParameters.of(
                url, List.of(UrlParameters.TRUST_STORE, UrlParameters.TRUST_STORE_PASSWORD, UrlParameters.TIMEOUT));
        return new SrmpUrl(
                site, parameters.trustStore(base, site.tls(), "https://"), parameters.timeout(MIN_TIMEOUT_MS));
    }

    Endpoint endpoint() {
        return Endpoint.parse(site.location(), site.tls() ? 443 : 80);
    }
}
