package io.lanner.srmp;

import io.lanner.api.ErrorCode;
import io.lanner.config.AddressRange;
import io.lanner.config.Endpoint;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom a queue manager listens for SRMP, which has no login of its own.
 *
 * @param socket its address, and its key store if it speaks TLS
 * @param clientTrust what senders' certificates are checked against, or null to ask for none
 * @param allowed the senders' addresses; empty for any
 * @param ownHosts what a message may call this machine, besides the host that it is posted to
 */
record SrmpListening(
        ListenSettings socket, @Nullable KeyFile clientTrust, List<AddressRange> allowed, List<String> ownHosts) {
    static final String SETTING = "srmp";
    static final Endpoint USUAL_ADDRESS = new Endpoint("127.0.0.1", 18012);

    /** Returns the address to bind, unless anyone on the network could then post. */
    InetSocketAddress resolve() {
        InetSocketAddress address = socket.resolve(SETTING);
        if (!address.getAddress().isLoopbackAddress() && clientTrust == null && allowed.isEmpty()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(SETTING + "=" + socket.address()
                    + " can be reached from other machines, and SRMP has no login. List the senders' addresses in"
                    + " srmp.allow, or have them show certificates with srmp.trustStore.");
        }
        return address;
    }

    boolean allows(InetAddress sender) {
        return allowed.isEmpty() || allowed.stream().anyMatch(range -> range.contains(sender));
    }
}
