package io.lanner.protocol;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.config.RemoteUrl;
import io.lanner.spi.session.Manager;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the protocols that are on the class path. */
public final class Protocols {
    private Protocols() {}

    /** Returns a new instance of each. */
    public static List<Protocol> load() {
        return ServiceLoader.load(Protocol.class, Protocol.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Returns a hold on a remote queue manager, whose sessions reconnect by themselves. */
    public static Manager connect(RemoteUrl url) {
        return load().stream()
                .flatMap(protocol -> protocol.connect(url).stream())
                .findFirst()
                .orElseThrow(Protocols::missing);
    }

    public static MessageQueueException missing() {
        return ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because(
                "Remote URLs, listen and peers need io.lanner:lanner-net on the class path.");
    }
}
