package io.lanner.cluster;

import io.lanner.api.ErrorCode;
import io.lanner.embedded.ClusterSettings;
import io.lanner.network.MemberAddress;
import java.nio.file.Path;
import java.util.List;

/** Who a member is, and what it works with. */
record Seat(ClusterSettings settings, MemberKey key, MemberAddress address, MemberFiles files) {
    static Seat of(Path directory) {
        ClusterSettings settings = ClusterSettings.of(directory)
                .orElseThrow(() -> ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                        directory + " has no setting cluster, so it is no member of one."));
        MemberKey key = MemberKey.read(settings.keyStore());
        MemberAddress address = settings.members().stream()
                .filter(member -> member.name().equals(key.name()))
                .findAny()
                .orElseThrow(() -> ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(settings.keyStore()
                        + " is the key of member " + key.name() + ", which the setting cluster does not list."));
        return new Seat(settings, key, address, new MemberFiles(directory.toAbsolutePath()));
    }

    String name() {
        return address.name();
    }

    /** Returns the other members that its settings list. */
    List<MemberAddress> others() {
        return settings.members().stream()
                .filter(member -> !member.equals(address))
                .toList();
    }

    /** Tells whether it is the one that begins a new cluster. */
    boolean isFirst() {
        return settings.members().get(0).equals(address);
    }
}
