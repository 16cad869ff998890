package io.lanner.ra;

import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueProperties;
import io.lanner.api.Values;
import io.lanner.ra.server.Server;
import io.lanner.spi.session.Credentials;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    private @Nullable String beanPoolSize;
    private @Nullable String acknowledgeMode;
    private @Nullable String messageSelector;
    private @Nullable String connectionFactoryLookup;
    private @Nullable String subscriptionDurability;
    private @Nullable String subscriptionName;
    private @Nullable String clientId;
    private @Nullable String user;
    private @Nullable String password;
    private @Nullable String maximumRedeliveries;
    private @Nullable String initialRedeliveryDelay;

    /** Leaves it to the activation while a server starts, and on WildFly, where a refusal needs {@link Server#forget}. */
    @Override
    public void validate() throws InvalidPropertyException {
        if (!Server.isWildFly() && !Server.isStarting()) {
            check();
        }
    }

    void check() throws InvalidPropertyException {
        if (destination == null && destinationLookup == null) {
            throw new InvalidPropertyException(
                    "The bean names no destination. Set the activation property destination or destinationLookup.");
        }
        if (user == null && password != null && !password.isEmpty()) {
            throw new InvalidPropertyException("The bean has the activation property password, but no user.");
        }
        checkChoice(
                "destinationType",
                destinationType,
                "jakarta.jms.Queue",
                "jakarta.jms.Topic",
                "javax.jms.Queue",
                "javax.jms.Topic",
                "Queue",
                "Topic");
        checkChoice("useJNDI", useJndi, "true", "false");
        checkChoice(
                "acknowledgeMode",
                acknowledgeMode,
                "Auto-acknowledge",
                "Dups-ok-acknowledge",
                "AUTO_ACKNOWLEDGE",
                "DUPS_OK_ACKNOWLEDGE");
        checkChoice("subscriptionDurability", subscriptionDurability, "NonDurable", "Durable");
        sessions();
        destinationProperties();
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = adapter;
    }

    /**
     * Takes the activation property by which Payara chooses an adapter, since TomEE refuses one that has no setter. WildFly
     * would take a {@code String} for the other setter's, and TomEE converts text to no other type but {@code Object}.
     */
    public void setResourceAdapter(Object nameOrAdapter) {
        if (nameOrAdapter instanceof ResourceAdapter given) {
            adapter = given;
        }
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

    public @Nullable String getBeanPoolSize() {
        return beanPoolSize;
    }

    /** For Lanner's module in a server. It caps the default number of sessions, and has no effect on order. */
    public void setBeanPoolSize(@Nullable String value) {
        beanPoolSize = given(value);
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

    public @Nullable String getConnectionFactoryLookup() {
        return connectionFactoryLookup;
    }

    public void setConnectionFactoryLookup(@Nullable String value) {
        connectionFactoryLookup = given(value);
    }

    public @Nullable String getSubscriptionDurability() {
        return subscriptionDurability;
    }

    public void setSubscriptionDurability(@Nullable String value) {
        subscriptionDurability = given(value);
    }

    public @Nullable String getSubscriptionName() {
        return subscriptionName;
    }

    public void setSubscriptionName(@Nullable String value) {
        subscriptionName = given(value);
    }

    public @Nullable String getClientId() {
        return clientId;
    }

    public void setClientId(@Nullable String value) {
        clientId = given(value);
    }

    public @Nullable String getUser() {
        return user;
    }

    public void setUser(@Nullable String value) {
        user = given(value);
    }

    /** OpenMQ's and ActiveMQ Classic's spelling of {@link #setUser}. */
    public void setUserName(@Nullable String value) {
        setUser(value);
    }

    public @Nullable String getPassword() {
        return password;
    }

    public void setPassword(@Nullable String value) {
        password = value;
    }

    public @Nullable String getMaximumRedeliveries() {
        return maximumRedeliveries;
    }

    public void setMaximumRedeliveries(@Nullable String value) {
        maximumRedeliveries = given(value);
    }

    public @Nullable String getInitialRedeliveryDelay() {
        return initialRedeliveryDelay;
    }

    public void setInitialRedeliveryDelay(@Nullable String value) {
        initialRedeliveryDelay = given(value);
    }

    /** ActiveMQ Classic's spelling of {@link #setUseJNDI}. */
    public void setUseJndi(@Nullable String value) {
        setUseJNDI(value);
    }

    /** Artemis's spelling of {@link #setClientId}. */
    public void setClientID(@Nullable String value) {
        setClientId(value);
    }

    /** OpenMQ's spelling of {@link #setMaxSessions}. */
    public void setEndpointPoolMaxSize(@Nullable String value) {
        setMaxSessions(value);
    }

    /** IBM MQ's spelling of {@link #setMaxSessions}. */
    public void setMaxPoolDepth(@Nullable String value) {
        setMaxSessions(value);
    }

    /** OpenMQ's spelling of {@link #setMaximumRedeliveries}. */
    public void setEndpointExceptionRedeliveryAttempts(@Nullable String value) {
        setMaximumRedeliveries(value);
    }

    /** Tells whether destinationType says topic, if it says anything. */
    Optional<Boolean> namesTopic() {
        return Optional.ofNullable(destinationType)
                .map(type -> type.toLowerCase(Locale.ROOT).endsWith("topic"));
    }

    @Nullable
    Credentials credentials() {
        return Credentials.of(user, password);
    }

    boolean isDurable() {
        return "Durable".equalsIgnoreCase(subscriptionDurability);
    }

    /** Returns what other providers set on a bean, and Lanner on its destination. */
    QueueProperties destinationProperties() throws InvalidPropertyException {
        Map<String, String> properties = new HashMap<>();
        if (maximumRedeliveries != null) {
            // -1, for no limit, becomes 0, which means the same.
            properties.put(
                    "maxDeliveries",
                    Long.toString(number("maximumRedeliveries", maximumRedeliveries, -1, Integer.MAX_VALUE - 1) + 1));
        }
        if (initialRedeliveryDelay != null) {
            properties.put(
                    "retryDelay",
                    Long.toString(number("initialRedeliveryDelay", initialRedeliveryDelay, 0, Integer.MAX_VALUE)));
        }
        return QueueProperties.NONE.with(properties);
    }

    Optional<Boolean> usesJndi() {
        return Optional.ofNullable(useJndi).map(Boolean::parseBoolean);
    }

    int sessions() throws InvalidPropertyException {
        if (maxSessions != null) {
            return (int) number("maxSessions", maxSessions, 1, MAX_SESSIONS);
        }
        return beanPoolSize == null
                ? DEFAULT_SESSIONS
                : (int) Math.min(DEFAULT_SESSIONS, number("beanPoolSize", beanPoolSize, 1, Integer.MAX_VALUE));
    }

    /** Tells whether the bean takes one message at a time from a transactional queue, as it does unless it asks for more. */
    boolean keepsOrder() throws InvalidPropertyException {
        return maxSessions == null || sessions() == 1;
    }

    private static long number(String property, String value, long min, long max) throws InvalidPropertyException {
        try {
            return Values.number("The activation property " + property, value, min, max);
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
