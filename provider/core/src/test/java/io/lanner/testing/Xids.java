package io.lanner.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.spi.session.BranchId;
import javax.transaction.xa.XAException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Makes Xids, and asserts on XA errors. */
public final class Xids {
    private Xids() {}

    public static BranchId xid(String name) {
        return new BranchId(4711, name.getBytes(UTF_8), new byte[] {0, 1, -1});
    }

    public static void assertXaError(int code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        XAException.class,
                        e -> assertThat(e.errorCode).as(e.getMessage()).isEqualTo(code));
    }
}
