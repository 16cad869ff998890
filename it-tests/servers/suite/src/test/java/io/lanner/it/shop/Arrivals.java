package io.lanner.it.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The base of the application's beans, which tells which of them got a parcel. */
public abstract class Arrivals implements MessageListener {
    private static final Map<String, CompletableFuture<String>> BY_LABEL = new ConcurrentHashMap<>();

    static String await(Parcel parcel) {
        return of(parcel).completeOnTimeout("no bean", 60, SECONDS).join();
    }

    @Override
    public void onMessage(Message message) {
        try {
            of(message.getBody(Parcel.class))
                    .complete(getClass().getSimpleName().replaceFirst("\\$.*", ""));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }

    private static CompletableFuture<String> of(Parcel parcel) {
        return BY_LABEL.computeIfAbsent(parcel.label(), label -> new CompletableFuture<>());
    }
}
