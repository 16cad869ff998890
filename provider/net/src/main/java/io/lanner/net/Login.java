package io.lanner.net;

import io.lanner.config.RemoteUrl;
import io.lanner.spi.session.Credentials;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.UUID;

/**
 * Who a client is.
 *
 * @param client the same each time that it reconnects
 */
record Login(Credentials credentials, UUID client, int heartbeatMs) {
    private static final int MIN_HEARTBEAT_MS = 10;

    static final Codec<Login> CODEC = new Codec<>(Login::write, Login::read);

    private static void write(ByteBuf out, Login login) {
        Codec.STRING.write(out, login.credentials.user());
        Codec.STRING.write(out, login.credentials.password());
        Codec.GUID.write(out, login.client);
        out.writeInt(login.heartbeatMs);
    }

    private static Login read(ByteBuf in) {
        Credentials credentials = new Credentials(Codec.STRING.read(in), Codec.STRING.read(in));
        Login login = new Login(credentials, Codec.GUID.read(in), in.readInt());
        if (login.heartbeatMs < MIN_HEARTBEAT_MS || login.heartbeatMs > RemoteUrl.MAX_HEARTBEAT_MS) {
            throw new CorruptedFrameException("A heartbeat cannot come every " + login.heartbeatMs + " ms");
        }
        return login;
    }
}
