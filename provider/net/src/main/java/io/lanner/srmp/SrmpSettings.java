package io.lanner.srmp;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.api.QueueKind;
import io.lanner.api.Values;
import io.lanner.config.AddressRange;
import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.config.Setting;
import io.lanner.config.SettingsRegistry;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Identity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings for MSMQ's HTTP transport. They do not change once they have been read. */
final class SrmpSettings {

    static final String SETTING = "srmp";

    private static final Endpoint USUAL_ADDRESS = new Endpoint("127.0.0.1", 18012);

    private final SettingsRegistry settings;
    private final Set<String> peers = new TreeSet<>(Names.ORDER);
    private final Map<String, Map<String, QueueKind>> kinds = new TreeMap<>(Names.ORDER);
    private Optional<Endpoint> address = Optional.empty();
    private Optional<HttpSite> givenSite = Optional.empty();
    private List<AddressRange> allowed = List.of();
    private boolean tls;
    private Optional<Path> trustStore = Optional.empty();
    private String trustStorePassword = "";

    SrmpSettings(SettingsRegistry settings) {
        this.settings = settings;
        settings.add(SETTING, (none, setting) -> {
            address = Optional.of(Endpoint.ofSetting(setting.value(), USUAL_ADDRESS));
            settings.checkLast(() -> checkListener(setting));
        });
        settings.simple("srmp.url", value -> givenSite = Optional.of(HttpSite.parse(value)));
        settings.simple(
                "srmp.allow",
                value -> allowed = list(value).map(AddressRange::parse).toList());
        settings.simple("srmp.tls", value -> tls = Values.choice("It", value, List.of(true, false)));
        settings.simple(
                "srmp.trustStore",
                value -> trustStore = Optional.of(Values.path("The trust store", value, settings.directory())));
        settings.simple("srmp.trustStorePassword", value -> trustStorePassword = value);
        settings.add("peer.NAME.transactional", (peer, setting) -> declare(peer, QueueKind.TRANSACTIONAL, setting));
        settings.add(
                "peer.NAME.nonTransactional", (peer, setting) -> declare(peer, QueueKind.NON_TRANSACTIONAL, setting));
    }

    /** Returns where to listen, if anywhere. */
    Optional<ListenSettings> socket() {
        return address.map(bound ->
                new ListenSettings(bound, speaksTls() ? settings.keyStore() : null, false, settings.maxConnections()));
    }

    /** Returns the address to bind, unless anyone on the network could then post. */
    InetSocketAddress resolve(ListenSettings socket) {
        InetSocketAddress resolved = socket.resolve(SETTING);
        if (!resolved.getAddress().isLoopbackAddress() && trustStore.isEmpty() && allowed.isEmpty()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(SETTING + "=" + socket.address()
                    + " can be reached from other machines, and SRMP has no login. List the senders' addresses in"
                    + " srmp.allow, or have them show certificates with srmp.trustStore.");
        }
        return resolved;
    }

    /** Returns what senders' certificates are checked against, or null to ask for none. */
    @Nullable
    KeyFile clientTrust() {
        return trustStore.map(path -> new KeyFile(path, trustStorePassword)).orElse(null);
    }

    boolean allows(InetAddress sender) {
        return allowed.isEmpty() || allowed.stream().anyMatch(range -> range.contains(sender));
    }

    /** Returns what a message may call this machine, besides the host that it is posted to. */
    List<String> ownHosts() {
        return List.of(settings.managerName(), site().orElseThrow().host());
    }

    SrmpUrl addPeer(String name, String url) {
        peers.add(name);
        return SrmpUrl.parse(url, settings.directory());
    }

    Map<String, QueueKind> kindsOf(String peer) {
        return kinds.getOrDefault(peer, Map.of());
    }

    /** Returns the certificate to show to a peer that asks for one. */
    @Nullable
    KeyFile keyStore() {
        return settings.keyStore();
    }

    Optional<HttpSite> site() {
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
        list(setting.value())
                .map(name -> FormatName.parse(bareName(name)).queue())
                .forEach(queue -> {
                    if (kind == QueueKind.TRANSACTIONAL && queue.equals(SrmpTransport.ANY_QUEUE)) {
                        throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                                "Name them, as queues for receipts never are.");
                    }
                    if (ofPeer.getOrDefault(queue, kind) != kind) {
                        throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("'" + queue + "' is listed as both kinds.");
                    }
                    ofPeer.put(queue, kind);
                });
        settings.checkLast(() -> {
            if (!peers.contains(peer)) {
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
