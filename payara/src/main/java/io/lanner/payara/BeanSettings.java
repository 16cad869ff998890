package io.lanner.payara;

import com.sun.enterprise.deployment.EjbMessageBeanDescriptor;
import com.sun.enterprise.deployment.EnvironmentProperty;
import com.sun.enterprise.deployment.MessageDestinationDescriptor;
import com.sun.enterprise.deployment.runtime.BeanPoolDescriptor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a message-driven bean says outside its activation properties, which Payara passes on to OpenMQ alone. */
record BeanSettings(EjbMessageBeanDescriptor bean) {
    /** How many messages Lanner delivers at once by default. Only a smaller pool is a limit that it must be told of. */
    private static final int USUAL_SESSIONS = 15;

    /** Adds Lanner's property for each such setting, unless the bean has that already. */
    void addActivationProperties(@Nullable BeanPoolDescriptor pool) {
        if (!has("destination")) {
            offer("destinationLookup", destinationName());
        }
        offer("connectionFactoryLookup", factoryName());
        offer("subscriptionName", bean.getDurableSubscriptionName());
        if (pool != null && pool.getMaxPoolSize() < USUAL_SESSIONS && !has("endpointPoolMaxSize")) {
            offer("maxSessions", String.valueOf(pool.getMaxPoolSize()));
        }
    }

    /** Payara has no way to ask whether there is an {@code mdb-connection-factory}, and catches this exception itself. */
    private @Nullable String factoryName() {
        try {
            return bean.getMdbConnectionFactoryJndiName();
        } catch (NullPointerException none) {
            return null;
        }
    }

    /** Returns the {@code mappedName} or {@code jndi-name}, or else that of the {@code message-destination-link}. */
    private @Nullable String destinationName() {
        MessageDestinationDescriptor linked = bean.getMessageDestination();
        return isGiven(bean.getJndiName()) || linked == null ? bean.getJndiName() : linked.getJndiName();
    }

    private void offer(String property, @Nullable String value) {
        if (isGiven(value) && !has(property)) {
            bean.putRuntimeActivationConfigProperty(new EnvironmentProperty(property, value, null));
        }
    }

    private boolean has(String property) {
        return Stream.concat(
                        bean.getActivationConfigProperties().stream(),
                        bean.getRuntimeActivationConfigProperties().stream())
                .anyMatch(given -> property.equalsIgnoreCase(given.getName()) && isGiven(given.getValue()));
    }

    private static boolean isGiven(@Nullable String value) {
        return value != null && !value.isBlank();
    }
}
