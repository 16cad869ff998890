package io.lanner.spi.transfer;

import java.util.UUID;

/**
 * Who a running queue manager is.
 *
 * @param incarnation random, and new at each start
 * @param maxMessageBytes the largest body that it takes. A head may be as large again.
 */
public record Identity(String name, UUID id, UUID incarnation, long maxMessageBytes) {
    /** The name of a queue manager that has been given none. */
    public static final String NO_NAME = "localhost";

    public boolean hasName() {
        return !name.equals(NO_NAME);
    }
}
