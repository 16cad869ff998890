package io.lanner.embedded;

import io.lanner.api.ErrorCode;
import io.lanner.api.Values;
import io.lanner.config.MemberAddress;
import io.lanner.config.SettingsRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a data directory's settings say of the cluster that it is a member of. Public for {@code lanner-cluster}. */
public final class ClusterSettings {
    /** Where a member's key is, in its data directory, unless a setting says otherwise. */
    public static final String KEY_FILE = "member.p12";

    private static final int MIN_MEMBERS = 3;
    private static final int MAX_MEMBERS = 9;

    private final SettingsRegistry settings;
    private List<MemberAddress> members = List.of();
    private Path keyStore;
    private long logBytes = 128 << 20;
    private Duration electionTimeout = Duration.ofSeconds(1);

    ClusterSettings(SettingsRegistry settings) {
        Path directory = settings.directory();
        this.settings = settings;
        this.keyStore = directory.resolve(KEY_FILE);
        settings.simple("cluster", value -> members = checkSize(MemberAddress.parseAll(value)));
        settings.simple("cluster.keyStore", value -> keyStore = Values.path("The key store", value, directory));
        settings.simple(
                "cluster.logSize",
                value -> logBytes = Settings.KB * Values.number("The size in KB", value, 1024, 1L << 40));
        settings.simple(
                "cluster.electionTimeout",
                value -> electionTimeout = Duration.ofMillis(Values.number("The time in ms", value, 200, 60_000)));
    }

    /** Returns nothing unless the setting {@code cluster} is given. */
    public static Optional<ClusterSettings> of(Path directory) {
        return Optional.of(Settings.read(directory).cluster()).filter(ClusterSettings::isSet);
    }

    /** Returns the members in the order that they are written. */
    public List<MemberAddress> members() {
        return members;
    }

    public Path keyStore() {
        return keyStore;
    }

    /** Returns how much of the replicated log a member keeps for others that have fallen behind. */
    public long logBytes() {
        return logBytes;
    }

    /** Returns the longest silence of a leader that its followers put up with. */
    public Duration electionTimeout() {
        return electionTimeout;
    }

    public String managerName() {
        return settings.managerName();
    }

    boolean isSet() {
        return !members.isEmpty();
    }

    private static List<MemberAddress> checkSize(List<MemberAddress> members) {
        if (members.size() < MIN_MEMBERS || members.size() > MAX_MEMBERS) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("A cluster has " + MIN_MEMBERS + " to " + MAX_MEMBERS
                    + " members, not " + members.size() + ". Three survive the loss of one, and five the loss of two.");
        }
        return members;
    }
}
