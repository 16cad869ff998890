package io.lanner.spi;

import io.lanner.api.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * A message as a reader gets it.
 *
 * @param deliveryCount 1 on the first delivery
 */
public record Received(
        Envelope message,
        Delivery delivery,
        int deliveryCount,
        @Nullable DeadLetter deadLetter) {}
