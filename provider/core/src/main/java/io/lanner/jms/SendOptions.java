package io.lanner.jms;

import io.lanner.api.ErrorCode;
import io.lanner.spi.message.Headers;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** How a message is sent. The {@code with} methods refuse what is out of range. */
record SendOptions(int deliveryMode, int priority, long timeToLiveMs, long deliveryDelayMs) {
    static SendOptions defaults(FactoryUrl url) {
        return new SendOptions(
                url.defaultDeliveryMode(),
                Message.DEFAULT_PRIORITY,
                Message.DEFAULT_TIME_TO_LIVE,
                Message.DEFAULT_DELIVERY_DELAY);
    }

    SendOptions withDeliveryMode(int mode) throws JMSException {
        if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
            throw invalid(mode + " is not a delivery mode. Use DeliveryMode.PERSISTENT or NON_PERSISTENT.");
        }
        return new SendOptions(mode, priority, timeToLiveMs, deliveryDelayMs);
    }

    SendOptions withPriority(int value) throws JMSException {
        if (value < 0 || value > Headers.MAX_PRIORITY) {
            throw invalid("The priority must be from 0 to " + Headers.MAX_PRIORITY + ", not " + value + ".");
        }
        return new SendOptions(deliveryMode, value, timeToLiveMs, deliveryDelayMs);
    }

    SendOptions withTimeToLive(long ms) throws JMSException {
        if (ms < 0) {
            throw invalid("The time to live cannot be " + ms + " ms. Use 0 for no limit.");
        }
        return new SendOptions(deliveryMode, priority, ms, deliveryDelayMs);
    }

    SendOptions withDeliveryDelay(long ms) throws JMSException {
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
