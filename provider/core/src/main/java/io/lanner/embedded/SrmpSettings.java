package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.api.QueueKind;
import io.lanner.api.Values;
import io.lanner.config.AddressRange;
import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.engine.Topology;
import io.lanner.protocol.SrmpListening;
import io.lanner.protocol.SrmpUrl;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.SrmpPeer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The settings for MSMQ's HTTP transport. */
final class SrmpSettings {

    final Map<String, SrmpUrl> peers = new TreeMap<>(Names.ORDER);

    private final Settings settings;
    private final Map<String, Map<String, QueueKind>> kinds = new TreeMap<>(Names.ORDER);
    private Optional<Endpoint> address = Optional.empty();
    private Optional<HttpSite> givenSite = Optional.empty();
    private List<AddressRange> allowed = List.of();
    private boolean tls;
    private Optional<Path> trustStore = Optional.empty();
    private String trustStorePassword = "";

    SrmpSettings(Settings settings, Path directory) {
        this.settings = settings;
        settings.add(SrmpListening.SETTING, (none, setting) -> {
            address = Optional.of(Settings.address(setting.value, SrmpListening.USUAL_ADDRESS));
            settings.checkLast(() -> checkListener(setting));
        });
        settings.simple("srmp.url", value -> givenSite = Optional.of(HttpSite.parse(value)));
        settings.simple(
                "srmp.allow",
                value -> allowed = list(value).map(AddressRange::parse).toList());
        settings.simple("srmp.tls", value -> tls = Values.choice("It", value, List.of(true, false)));
        settings.simple(
                "srmp.trustStore", value -> trustStore = Optional.of(Values.path("The trust store", value, directory)));
        settings.simple("srmp.trustStorePassword", value -> trustStorePassword = value);
        settings.add("peer.NAME.transactional", (peer, setting) -> declare(peer, QueueKind.TRANSACTIONAL, setting));
        settings.add(
                "peer.NAME.nonTransactional", (peer, setting) -> declare(peer, QueueKind.NON_TRANSACTIONAL, setting));
    }

    Optional<SrmpListening> listening() {
        return address.map(bound -> new SrmpListening(
                new ListenSettings(bound, speaksTls() ? settings.keyStore() : null, false, settings.maxConnections()),
                trustStore.map(path -> new KeyFile(path, trustStorePassword)).orElse(null),
                allowed,
                List.of(settings.managerName(), site().orElseThrow().host())));
    }

    /** Takes what makes each peer's port. */
    Topology.Srmp topology(Function<SrmpUrl, SrmpPeer> ports) {
        List<Topology.HttpPeer> known = new ArrayList<>();
        peers.forEach((name, url) -> known.add(
                new Topology.HttpPeer(name, url.site(), kinds.getOrDefault(name, Map.of()), ports.apply(url))));
        return new Topology.Srmp(site(), known);
    }

    private Optional<HttpSite> site() {
        return address.map(bound -> givenSite.orElseGet(() -> {
            String host = bound.isEveryAddress() ? settings.managerName() : bound.host();
            return HttpSite.parse((speaksTls() ? "https://" : "http://") + new Endpoint(host, bound.port()));
        }));
    }

    private boolean speaksTls() {
        return tls || trustStore.isPresent();
    }

    private void checkListener(Setting setting) {
        if (speaksTls() && settings.keyStore() == null) {
            throw setting.wrong("With srmp.tls or srmp.trustStore it needs tls.keyStore too.");
        }
        boolean isNameless =
                address.orElseThrow().isEveryAddress() && settings.managerName().equals(Identity.NO_NAME);
        if (isNameless && givenSite.isEmpty()) {
            throw setting.wrong("Other machines need a name to answer to. Set srmp.url, or name to this host's.");
        }
    }

    private void declare(String peer, QueueKind kind, Setting setting) {
        Map<String, QueueKind> ofPeer = kinds.computeIfAbsent(peer, any -> new TreeMap<>(Names.ORDER));
        list(setting.value)
                .map(name -> FormatName.parse(bareName(name)).queue())
                .forEach(queue -> {
                    if (kind == QueueKind.TRANSACTIONAL && queue.equals(Topology.ANY_QUEUE)) {
                        throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                                "Name them, as queues for receipts never are.");
                    }
                    if (ofPeer.getOrDefault(queue, kind) != kind) {
                        throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("'" + queue + "' is listed as both kinds.");
                    }
                    ofPeer.put(queue, kind);
                });
        settings.checkLast(() -> {
            if (!peers.containsKey(peer)) {
                throw setting.wrong("It is only for a peer whose peer." + peer + ".url begins with http.");
            }
        });
    }

    /** People write a queue as Windows shows it too. */
    private static String bareName(String name) {
        return name.replaceFirst("(?i)^private\\$[/\\\\]", "");
    }

    private static Stream<String> list(String value) {
        return Arrays.stream(value.split(",", -1)).map(String::strip).filter(item -> !item.isEmpty());
    }
}
