package io.lanner.srmp;

import static java.util.Objects.requireNonNull;

import io.lanner.config.SettingsRegistry;
import io.lanner.protocol.Protocol;
import io.lanner.protocol.ProtocolContext;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.PeerDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** MSMQ's HTTP transport. Public for {@code ServiceLoader}. */
public final class SrmpProtocol implements Protocol {
    /** Each peer's latest. One whose manager has stopped stays, and fails its receipts, so that their senders try again. */
    private final Map<String, SrmpTransport> transports = new ConcurrentHashMap<>();

    private @Nullable SrmpSettings settings;

    @Override
    public String name() {
        return "SRMP";
    }

    @Override
    public void declare(SettingsRegistry registry) {
        settings = new SrmpSettings(registry);
    }

    @Override
    public void listen(ProtocolContext context) {
        SrmpReceiver receiver = new SrmpReceiver(() -> context.inbound(SrmpReceiver.ACCESS), transports.values());
        settings()
                .socket()
                .ifPresent(
                        socket -> context.add(new SrmpListener(settings(), socket, receiver), socket, "for SRMP on"));
    }

    @Override
    public List<String> peerSchemes() {
        return List.of("http://", "https://");
    }

    @Override
    public PeerDefinition peer(String name, String text) {
        SrmpUrl url = settings().addPeer(name, text);
        return new PeerDefinition(name, List.of(url.site().host()), Optional.of(url.site()), context -> {
            SrmpTransport transport = new SrmpTransport(
                    name,
                    url.site(),
                    settings().kindsOf(name),
                    new SrmpClient(url, settings().keyStore()),
                    context);
            transports.put(name, transport);
            return transport;
        });
    }

    @Override
    public Optional<HttpSite> site() {
        return settings().site();
    }

    private SrmpSettings settings() {
        return requireNonNull(settings);
    }
}
