package io.lanner.spi;

import java.util.UUID;

/**
 * Who a running queue manager is.
 *
 * @param incarnation random, and new at each start
 * @param maxMessageBytes the largest body that it takes. A head may be as large again.
 */
public record Identity(String name, UUID id, UUID incarnation, long maxMessageBytes) {}
