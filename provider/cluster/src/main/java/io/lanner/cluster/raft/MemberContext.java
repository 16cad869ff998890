package io.lanner.cluster.raft;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.config.Endpoint;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.ClusterSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Who a member is, and what it works with. */
public record MemberContext(ClusterSettings settings, MemberKey key, MemberAddress address, MemberFiles files) {
    public static MemberContext of(Path directory) {
        ClusterSettings settings = ClusterSettings.of(directory)
                .orElseThrow(() -> ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                        directory + " has no setting cluster, so it is no member of one."));
        MemberKey key = MemberKey.read(settings.keyStore());
        MemberAddress address = settings.members().stream()
                .filter(member -> member.name().equals(key.name()))
                .findAny()
                .orElseThrow(() -> ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(settings.keyStore()
                        + " is the key of member " + key.name() + ", which the setting cluster does not list."));
        return new MemberContext(settings, key, address, new MemberFiles(directory.toAbsolutePath()));
    }

    /** Refuses to run with a key or a port that does not fit. */
    public void checkCanRun() throws IOException {
        Optional<String> owner = files.owner().filter(other -> !other.equals(name()));
        if (owner.isPresent()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(files.directory() + " is member " + owner.get()
                    + "'s, and " + settings.keyStore() + " is the key of member " + name() + ". Give it its own.");
        }
        Endpoint endpoint = address.endpoint();
        if (!key.isFor(endpoint.host())) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    settings.keyStore() + " was not made for the host " + endpoint.host()
                            + ". Correct the setting cluster, or run 'lanner.jar cluster keys' again with that host.");
        }
        try (ServerSocket unused = new ServerSocket(endpoint.port(), 1, InetAddress.getByName(endpoint.host()))) {
            // Ratis binds it later, and would report a failure in several voices.
        } catch (IOException e) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                    "Cannot listen on " + endpoint + ": " + e.getMessage()
                            + ". Check the setting cluster, and that this machine is member " + name()
                            + ", whose key it has.",
                    e);
        }
    }

    public String name() {
        return address.name();
    }

    /** Returns the other members that its settings list. */
    public List<MemberAddress> others() {
        return settings.members().stream()
                .filter(member -> !member.equals(address))
                .toList();
    }

    /** Tells whether it is the one that begins a new cluster. */
    public boolean isFirst() {
        return settings.members().get(0).equals(address);
    }
}
