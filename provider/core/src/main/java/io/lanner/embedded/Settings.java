package io.lanner.embedded;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.api.QueueProperties;
import io.lanner.api.Values;
import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.config.RemoteUrl;
import io.lanner.config.UrlParameters;
import io.lanner.engine.EngineSettings;
import io.lanner.engine.Retention;
import io.lanner.engine.Topology;
import io.lanner.protocol.SrmpUrl;
import io.lanner.spi.message.Address;
import io.lanner.spi.transfer.Identity;
import io.lanner.trust.ClassPatterns;
import java.io.ObjectInputFilter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a data directory's settings say. One that is unknown or wrong stops the start. */
final class Settings {
    static final int KB = 1024;

    /** Takes a value, and what stands for {@code NAME} in its setting. */
    interface Taker {
        void take(String name, Setting setting);
    }

    final Map<String, RemoteUrl> peers = new TreeMap<>(Names.ORDER);

    final SrmpSettings srmp;
    final ClusterSettings cluster;
    final Path directory;
    private final Map<String, Taker> known = new LinkedHashMap<>();

    /** What can be checked only once every line has been read. */
    private final List<Runnable> lastChecks = new ArrayList<>();

    private final Map<Address, QueueProperties> destinations = new LinkedHashMap<>();
    private final Map<String, String> routes = new HashMap<>();
    /** The settings that name a destination which cannot be created, by the reason. It may be in the store already. */
    private final Map<String, Setting> flawed = new HashMap<>();

    private String managerName = Identity.NO_NAME;
    private OptionalLong quotaKb = OptionalLong.empty();
    private long maxMessageBytes = EngineSettings.defaults().maxMessageBytes();
    private long memoryLimitBytes = EngineSettings.defaults().memoryLimitBytes();
    private Optional<String> directoryPeer = Optional.empty();
    private Optional<Endpoint> listen = Optional.empty();
    private Optional<Path> keyStore = Optional.empty();
    private String keyStorePassword = "";
    private boolean tlsRequired = true;
    private Optional<String> http = Optional.empty();
    private Duration deadLetterRetention = Duration.ZERO;
    private Duration journalRetention = Duration.ZERO;
    private int maxConnections = ListenSettings.DEFAULT_MAX_CONNECTIONS;
    private Optional<ObjectInputFilter> trustedClasses = Optional.empty();

    private Settings(Path directory) {
        this.directory = directory;
        simple("name", value -> managerName = machineName(value));
        simple("quota", value -> quotaKb = OptionalLong.of(Values.quota("The quota", value)));
        simple(
                "maxMessageSize",
                value -> maxMessageBytes =
                        KB * Values.number("The size in KB", value, 1, EngineSettings.MESSAGE_BYTES_CEILING / KB));
        simple(
                "memoryLimit",
                value -> memoryLimitBytes = KB * Values.number("The limit in KB", value, 1, Long.MAX_VALUE / KB));
        simple("deadLetterRetention", value -> deadLetterRetention = Values.period("The time", value));
        simple("journalRetention", value -> journalRetention = Values.period("The time", value));
        simple("listen", value -> listen = Optional.of(address(value, ListenSettings.DEFAULT_ADDRESS)));
        simple("http", value -> {
            webAddress(value);
            http = Optional.of(value);
        });
        simple(
                "maxConnections",
                value -> maxConnections = (int) Values.number("The limit", value, 1, Integer.MAX_VALUE));
        simple("tls.keyStore", value -> keyStore = Optional.of(Values.path("The key store", value, directory)));
        simple("tls.keyStorePassword", value -> keyStorePassword = value);
        simple("tls.required", value -> tlsRequired = Values.choice("It", value, List.of(true, false)));
        simple(ClassPatterns.TRUSTED_CLASSES, value -> trustedClasses = ClassPatterns.parse("It", value));
        srmp = new SrmpSettings(this, directory);
        cluster = new ClusterSettings(this, directory);
        known.put("directory", (name, setting) -> lastChecks.add(() -> setDirectory(setting)));
        known.put("peer.NAME.url", this::addPeer);
        known.put("route.NAME", this::addRoute);
        for (String property : QueueProperties.NONE.withDefaults().asMap().keySet()) {
            known.put("queue.NAME." + property, (name, setting) -> declare(Address.queue(name), property, setting));
            known.put("topic.NAME." + property, (name, setting) -> declare(Address.topic(name), property, setting));
        }
    }

    static Settings read(Path directory) {
        return read(directory.toAbsolutePath(), System.getenv());
    }

    static Settings read(Path directory, Map<String, String> environment) {
        Settings settings = new Settings(directory);
        new SettingSources(directory, new SettingForms(settings.known.keySet()))
                .read(environment)
                .forEach(settings::take);
        settings.lastChecks.forEach(Runnable::run);
        return settings;
    }

    /** Returns the form of every setting's name. */
    static Set<String> forms() {
        return new Settings(Path.of("")).known.keySet();
    }

    /** Returns where to listen, if the settings or the caller's default say to. */
    Optional<ListenSettings> listening(Optional<Endpoint> fallback) {
        return listen.or(() -> fallback).map(this::listeningOn);
    }

    Optional<WebSettings> web(Optional<String> given) {
        Optional<String> chosen = given.or(() -> http);
        return webAddress(chosen.orElse(WebSettings.DEFAULT_ADDRESS.toString()))
                .map(address -> new WebSettings(listeningOn(address), chosen.isEmpty()));
    }

    EngineSettings forEngine(String name, List<Topology.Peer> dialled, Topology.Srmp posted, boolean forwards) {
        return new EngineSettings(
                name,
                maxMessageBytes,
                memoryLimitBytes,
                quotaKb,
                new Retention(deadLetterRetention.toMillis(), journalRetention.toMillis()),
                destinations,
                new Topology(dialled, routes, directoryPeer, forwards, posted));
    }

    /** Opens a queue manager. If that refuses a name from the settings, the error says where it was written. */
    <T> T open(Supplier<T> opener) {
        try {
            return opener.get();
        } catch (MessageQueueException e) {
            Setting source = flawed.get(e.getMessage());
            throw source == null ? e : source.wrong(String.valueOf(e.getMessage()));
        }
    }

    String managerName() {
        return managerName;
    }

    Optional<ObjectInputFilter> trustedClasses() {
        return trustedClasses;
    }

    int maxConnections() {
        return maxConnections;
    }

    @Nullable
    KeyFile keyStore() {
        return keyStore.map(path -> new KeyFile(path, keyStorePassword)).orElse(null);
    }

    void checkLast(Runnable check) {
        lastChecks.add(check);
    }

    void add(String form, Taker taker) {
        known.put(form, taker);
    }

    void simple(String name, Consumer<String> taker) {
        known.put(name, (none, setting) -> taker.accept(setting.value));
    }

    private void take(SettingSources.Found found) {
        try {
            requireNonNull(known.get(found.meaning().form()))
                    .take(found.meaning().subject(), found.setting());
            if (found.meaning().isQueueName() && !found.setting().value.isBlank()) {
                noteFlaw(Address.queue(found.setting().value), found.setting());
            }
        } catch (MessageQueueException e) {
            throw found.setting().wrong(String.valueOf(e.getMessage()));
        }
    }

    private ListenSettings listeningOn(Endpoint address) {
        return new ListenSettings(address, keyStore(), tlsRequired, maxConnections);
    }

    private void noteFlaw(Address name, Setting setting) {
        Names.flawOf(name.name()).ifPresent(flaw -> flawed.putIfAbsent(flaw, setting));
    }

    private void declare(Address address, String property, Setting setting) {
        noteFlaw(address, setting);
        destinations.put(
                address,
                destinations.getOrDefault(address, QueueProperties.NONE).with(Map.of(property, setting.value)));
    }

    private void addPeer(String name, Setting setting) {
        lastChecks.add(() -> checkIsAnother(name, setting));
        if (SrmpUrl.isSrmp(setting.value)) {
            srmp.peers.put(machineName(name), SrmpUrl.parse(setting.value, directory));
            return;
        }
        UrlParameters parameters = UrlParameters.of(setting.value, RemoteUrl.PARAMETERS);
        RemoteUrl url = RemoteUrl.parse(UrlParameters.location(setting.value), parameters, directory);
        if (url.credentials() == null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "The URL needs one of that peer's users. Add ?user=NAME&password=SECRET.");
        }
        peers.put(machineName(name), url);
    }

    private void addRoute(String name, Setting setting) {
        routes.put(machineName(name), setting.value);
        lastChecks.add(() -> checkIsAnother(name, setting));
        lastChecks.add(() -> checkIsPeer(setting));
    }

    private void setDirectory(Setting setting) {
        if (Names.isSame(setting.value, managerName) || setting.value.equals(FormatName.LOCAL)) {
            return;
        }
        checkIsPeer(setting);
        if (managerName.equals(Identity.NO_NAME)) {
            throw setting.wrong("The directory lists queues under their machines' names. Set name too.");
        }
        directoryPeer = Optional.of(setting.value);
    }

    private void checkIsPeer(Setting setting) {
        if (srmp.peers.containsKey(setting.value)) {
            throw setting.wrong("'" + setting.value + "' is reached by SRMP, which serves only its own queues.");
        }
        if (!peers.containsKey(setting.value)) {
            throw setting.wrong("'" + setting.value + "' is not one of the peers " + peers.keySet() + ". Add peer."
                    + setting.value + ".url.");
        }
    }

    private void checkIsAnother(String machine, Setting setting) {
        if (Names.isSame(machine, managerName) || FormatName.isThisMachine(machine)) {
            throw setting.wrong("'" + machine + "' is this queue manager.");
        }
    }

    private static Optional<Endpoint> webAddress(String value) {
        return value.equalsIgnoreCase("off")
                ? Optional.empty()
                : Optional.of(address(value, WebSettings.DEFAULT_ADDRESS));
    }

    static Endpoint address(String value, Endpoint usual) {
        if (value.chars().allMatch(Character::isDigit)) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("Give the address too, as in " + usual + ".");
        }
        return Endpoint.parse(value, usual.port());
    }

    private static String machineName(String text) {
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
}
