package io.lanner.ra;

import static java.util.Objects.requireNonNull;

import io.lanner.jms.Inbox;
import io.lanner.jms.LannerQueue;
import io.lanner.jms.LannerTopic;
import io.lanner.spi.Credentials;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Topic;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.util.Optional;
import java.util.UUID;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Works out what a bean receives, from its activation properties and JNDI. */
final class BeanSource {
    private BeanSource() {}

    static Inbox.Source resolve(LannerActivationSpec spec, MessageEndpointFactory endpoints)
            throws InvalidPropertyException {
        Destination destination = destination(spec);
        boolean isTopic = destination instanceof Topic;
        if (spec.namesTopic().orElse(isTopic) != isTopic || (spec.isDurable() && !isTopic)) {
            throw new InvalidPropertyException("'" + destination + "' is a " + (isTopic ? "topic" : "queue")
                    + ", which does not fit the activation properties destinationType=" + spec.getDestinationType()
                    + " and subscriptionDurability=" + spec.getSubscriptionDurability() + ".");
        }
        String clientId = spec.getClientId() != null
                ? spec.getClientId()
                : factory(spec).map(LannerManagedConnectionFactory::getClientId).orElse(null);
        try {
            return new Inbox.Source(
                    destination,
                    spec.destinationProperties(),
                    spec.getMessageSelector(),
                    clientId,
                    subscription(spec, endpoints),
                    spec.isDurable());
        } catch (InvalidDestinationRuntimeException e) {
            throw new InvalidPropertyException("The bean's destination is wrong. " + e.getMessage(), e);
        } catch (JMSRuntimeException e) {
            throw new InvalidPropertyException(
                    "The activation property messageSelector is wrong. " + e.getMessage(), e);
        }
    }

    /** Returns the user that the bean names, or else its factory's, or else null for the URL's. */
    static @Nullable Credentials credentials(LannerActivationSpec spec) throws InvalidPropertyException {
        Credentials own = spec.credentials();
        return own != null
                ? own
                : factory(spec).map(LannerManagedConnectionFactory::credentials).orElse(null);
    }

    /** Returns the factory that the bean names, if it names one. */
    static Optional<LannerManagedConnectionFactory> factory(LannerActivationSpec spec) throws InvalidPropertyException {
        String name = spec.getConnectionFactoryLookup();
        return name == null
                ? Optional.empty()
                : Optional.of(lookUp("connectionFactoryLookup", name, ContainerConnectionFactory.class)
                        .managed());
    }

    static String beanName(MessageEndpointFactory endpoints) {
        Class<?> bean = endpoints.getEndpointClass();
        return bean == null ? "a bean" : bean.getName();
    }

    private static Destination destination(LannerActivationSpec spec) throws InvalidPropertyException {
        String lookup = spec.getDestinationLookup();
        if (lookup != null) {
            return lookUp("destinationLookup", lookup, Destination.class);
        }
        String name = requireNonNull(spec.getDestination());
        if (spec.usesJndi()
                .orElseGet(() -> name.startsWith("java:")
                        || name.contains("/")
                        || find(name).orElse("") instanceof Destination)) {
            return lookUp("destination", name, Destination.class);
        }
        try {
            return spec.namesTopic().orElse(false) ? new LannerTopic(name) : new LannerQueue(name);
        } catch (JMSRuntimeException e) {
            throw new InvalidPropertyException("The activation property destination is wrong. " + e.getMessage(), e);
        }
    }

    /** The activation's name would not do for a default, since WildFly gives every bean the same. */
    private static String subscription(LannerActivationSpec spec, MessageEndpointFactory endpoints) {
        String name = spec.getSubscriptionName();
        if (name != null) {
            return name;
        }
        if (!spec.isDurable()) {
            return UUID.randomUUID().toString();
        }
        return find("java:app/AppName").orElse("") + "/" + beanName(endpoints);
    }

    private static <T> T lookUp(String property, String name, Class<T> type) throws InvalidPropertyException {
        String problem = "The activation property " + property + " is '" + name + "', ";
        Object found = find(name)
                .orElseThrow(() -> new InvalidPropertyException(problem + "and JNDI has no such name. Define it"
                        + (property.equals("destination")
                                ? ", or set useJNDI=false if that is the destination's own name."
                                : ".")));
        if (!type.isInstance(found)) {
            throw new InvalidPropertyException(problem + "which JNDI binds to a "
                    + found.getClass().getName() + ". Define it for the resource adapter 'lanner'.");
        }
        return type.cast(found);
    }

    @SuppressWarnings("BanJNDI") // The name comes from the deployment, not from a message.
    private static Optional<Object> find(String name) {
        try {
            return Optional.ofNullable(InitialContext.doLookup(name));
        } catch (NamingException e) {
            return Optional.empty();
        }
    }
}
