package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.config.Setting;
import io.lanner.config.SettingsRegistry;
import io.lanner.config.UrlParameters;
import io.lanner.engine.catalog.Topology;
import io.lanner.protocol.Protocol;
import io.lanner.protocol.Protocols;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The settings that name other queue managers: peers, routes and the directory. */
final class PeerSettings {
    private record Peer(PeerDefinition definition, Protocol protocol) {}

    private final SettingsRegistry settings;
    private final List<Protocol> protocols;
    private final Map<String, Peer> peers = new TreeMap<>(Names.ORDER);
    private final Map<String, String> routes = new HashMap<>();
    private Optional<String> directory = Optional.empty();

    PeerSettings(SettingsRegistry settings, List<Protocol> protocols) {
        this.settings = settings;
        this.protocols = protocols;
        settings.add("directory", (name, setting) -> settings.checkLast(() -> setDirectory(setting)));
        settings.add("peer.NAME.url", this::addPeer);
        settings.add("route.NAME", this::addRoute);
    }

    static String machineName(String text) {
        Names.flawOf(text.strip()).ifPresent(flaw -> {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(flaw);
        });
        try {
            return FormatName.checkName(text, text.strip());
        } catch (MessageQueueException e) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "'" + text + "' is not a machine's name, which has 1 to 124 characters and none of \\ ; + , \"");
        }
    }

    Topology topology(boolean forwards) {
        Optional<HttpSite> site =
                protocols.stream().flatMap(protocol -> protocol.site().stream()).findFirst();
        return new Topology(peers.values().stream().map(Peer::definition).toList(), routes, directory, forwards, site);
    }

    private void addPeer(String name, Setting setting) {
        settings.checkLast(() -> checkIsAnother(name, setting));
        Protocol protocol = protocols.stream()
                .filter(each -> each.peerSchemes().stream()
                        .anyMatch(scheme -> UrlParameters.hasScheme(setting.value(), scheme)))
                .findFirst()
                .orElseThrow(this::unknownScheme);
        PeerDefinition definition = protocol.peer(machineName(name), setting.value());
        peers.put(definition.name(), new Peer(definition, protocol));
    }

    private MessageQueueException unknownScheme() {
        String schemes = protocols.stream()
                .flatMap(protocol -> protocol.peerSchemes().stream())
                .collect(Collectors.joining(" or "));
        return schemes.isEmpty()
                ? Protocols.missing()
                : ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("A remote URL begins with " + schemes + ".");
    }

    private void addRoute(String name, Setting setting) {
        routes.put(machineName(name), setting.value());
        settings.checkLast(() -> checkIsAnother(name, setting));
        settings.checkLast(() -> checkRelays(setting));
    }

    private void setDirectory(Setting setting) {
        if (Names.isSame(setting.value(), settings.managerName())
                || setting.value().equals(FormatName.LOCAL)) {
            return;
        }
        checkRelays(setting);
        if (settings.managerName().equals(Identity.NO_NAME)) {
            throw setting.wrong("The directory lists queues under their machines' names. Set name too.");
        }
        directory = Optional.of(setting.value());
    }

    private void checkRelays(Setting setting) {
        Peer peer = peers.get(setting.value());
        if (peer == null) {
            List<String> relays = peers.values().stream()
                    .filter(each -> each.protocol().peersRelay())
                    .map(each -> each.definition().name())
                    .toList();
            throw setting.wrong("'" + setting.value() + "' is not one of the peers " + relays + ". Add peer."
                    + setting.value() + ".url.");
        }
        if (!peer.protocol().peersRelay()) {
            throw setting.wrong("'" + setting.value() + "' is reached by "
                    + peer.protocol().name() + ", which serves only its own queues.");
        }
    }

    private void checkIsAnother(String machine, Setting setting) {
        if (Names.isSame(machine, settings.managerName()) || FormatName.isThisMachine(machine)) {
            throw setting.wrong("'" + machine + "' is this queue manager.");
        }
    }
}
