package io.lanner.jms.message;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.spi.message.Headers;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** How a message is sent. The {@code with} methods refuse what is out of range. */
public record SendOptions(int deliveryMode, int priority, long timeToLiveMs, long deliveryDelayMs) {
    public static SendOptions defaults(Delivery delivery) {
        return new SendOptions(
                deliveryModeOf(delivery),
                Message.DEFAULT_PRIORITY,
                Message.DEFAULT_TIME_TO_LIVE,
                Message.DEFAULT_DELIVERY_DELAY);
    }

    static int deliveryModeOf(Delivery delivery) {
        return delivery == Delivery.RECOVERABLE ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
    }

    public SendOptions withDeliveryMode(int mode) throws JMSException {
        if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
            throw invalid(mode + " is not a delivery mode. Use DeliveryMode.PERSISTENT or NON_PERSISTENT.");
        }
        return new SendOptions(mode, priority, timeToLiveMs, deliveryDelayMs);
    }

    public SendOptions withPriority(int value) throws JMSException {
        if (value < 0 || value > Headers.MAX_PRIORITY) {
            throw invalid("The priority must be from 0 to " + Headers.MAX_PRIORITY + ", not " + value + ".");
        }
        return new SendOptions(deliveryMode, value, timeToLiveMs, deliveryDelayMs);
    }

    public SendOptions withTimeToLive(long ms) throws JMSException {
        if (ms < 0) {
            throw invalid("The time to live cannot be " + ms + " ms. Use 0 for no limit.");
        }
        return new SendOptions(deliveryMode, priority, ms, deliveryDelayMs);
    }

    public SendOptions withDeliveryDelay(long ms) throws JMSException {
        if (ms < 0) {
            throw invalid("The delivery delay cannot be " + ms + " ms. Use 0 for none.");
        }
        return new SendOptions(deliveryMode, priority, timeToLiveMs, ms);
    }

    long expiration(long nowMs) {
        return timeToLiveMs == 0 ? 0 : Headers.later(nowMs, timeToLiveMs);
    }

    long deliveryTime(long nowMs) {
        return Headers.later(nowMs, deliveryDelayMs);
    }

    private static JMSException invalid(String message) {
        return new JMSException(message, ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE.name());
    }
}
