package io.lanner.ra;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.Numbers;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bean's activation properties. Each is a string, so that a wrong one is refused here in words that name it rather
 * than by the container's conversion.
 */
public final class LannerActivationSpec implements ActivationSpec, Serializable {
    private static final long serialVersionUID = 1L;
    private static final int DEFAULT_SESSIONS = 15;
    private static final int MAX_SESSIONS = 1000;

    private transient @Nullable ResourceAdapter adapter;
    private @Nullable String destination;
    private @Nullable String destinationLookup;
    private @Nullable String destinationType;
    private @Nullable String useJndi;
    private @Nullable String maxSessions;
    private @Nullable String acknowledgeMode;
    private @Nullable String messageSelector;

    @Override
    public void validate() throws InvalidPropertyException {
        if (destination == null && destinationLookup == null) {
            throw new InvalidPropertyException(
                    "The bean names no destination. Set the activation property destination or destinationLookup.");
        }
        checkChoice("destinationType", destinationType, "jakarta.jms.Queue", "javax.jms.Queue", "Queue");
        checkChoice("useJNDI", useJndi, "true", "false");
        checkChoice("acknowledgeMode", acknowledgeMode, "Auto-acknowledge", "Dups-ok-acknowledge");
        if (messageSelector != null) {
            throw new InvalidPropertyException("Lanner does not support selectors.");
        }
        sessions();
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = adapter;
    }

    public @Nullable String getDestination() {
        return destination;
    }

    public void setDestination(@Nullable String value) {
        destination = given(value);
    }

    public @Nullable String getDestinationLookup() {
        return destinationLookup;
    }

    public void setDestinationLookup(@Nullable String value) {
        destinationLookup = given(value);
    }

    public @Nullable String getDestinationType() {
        return destinationType;
    }

    public void setDestinationType(@Nullable String value) {
        destinationType = given(value);
    }

    public @Nullable String getUseJNDI() {
        return useJndi;
    }

    public void setUseJNDI(@Nullable String value) {
        useJndi = given(value);
    }

    public @Nullable String getMaxSessions() {
        return maxSessions;
    }

    public void setMaxSessions(@Nullable String value) {
        maxSessions = given(value);
    }

    /** Artemis's spelling of {@link #setMaxSessions}. */
    public void setMaxSession(@Nullable String value) {
        setMaxSessions(value);
    }

    public @Nullable String getAcknowledgeMode() {
        return acknowledgeMode;
    }

    public void setAcknowledgeMode(@Nullable String value) {
        acknowledgeMode = given(value);
    }

    public @Nullable String getMessageSelector() {
        return messageSelector;
    }

    public void setMessageSelector(@Nullable String value) {
        messageSelector = given(value);
    }

    Optional<Boolean> usesJndi() {
        return Optional.ofNullable(useJndi).map(Boolean::parseBoolean);
    }

    int sessions() throws InvalidPropertyException {
        try {
            return maxSessions == null
                    ? DEFAULT_SESSIONS
                    : (int) Numbers.parse("The activation property maxSessions", maxSessions, 1, MAX_SESSIONS);
        } catch (MessageQueueException e) {
            throw new InvalidPropertyException(e.getMessage(), e);
        }
    }

    private static @Nullable String given(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    private static void checkChoice(String property, @Nullable String value, String... choices)
            throws InvalidPropertyException {
        if (value != null && Arrays.stream(choices).noneMatch(value::equalsIgnoreCase)) {
            throw new InvalidPropertyException("The activation property " + property + " must be one of "
                    + List.of(choices) + ", not '" + value + "'.");
        }
    }
}
