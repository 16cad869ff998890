package io.lanner.engine.record;

import io.lanner.api.Grant;
import io.lanner.api.Right;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import java.util.List;

/** A user: {@code name:value hash:value count:4 (right:value pattern:value)*}. */
public record UserRecord(String name, PasswordHash password, List<Grant> grants) implements StoredRecord {
    public UserRecord {
        grants = List.copyOf(grants);
    }

    static UserRecord read(Decoder in) {
        return new UserRecord(
                in.getString(),
                PasswordHash.decode(in.getString()),
                in.getList(grant -> new Grant(Right.valueOf(grant.getString()), grant.getString())));
    }

    @Override
    public RecordType type() {
        return RecordType.USER;
    }

    @Override
    public void write(Encoder out) {
        out.putValue(name)
                .putValue(password.encode())
                .putList(grants, grant -> out.putValue(grant.right().name()).putValue(grant.pattern()));
    }
}
