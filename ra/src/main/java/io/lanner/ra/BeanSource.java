package io.lanner.ra;

import static java.util.Objects.requireNonNull;

import io.lanner.jms.Inbox;
import io.lanner.jms.LannerQueue;
import io.lanner.jms.LannerTopic;
import io.lanner.ra.server.ApplicationName;
import io.lanner.ra.server.Server;
import io.lanner.spi.Credentials;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Topic;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Works out what a bean receives, from its activation properties and JNDI. Each call looks at JNDI again. */
final class BeanSource {
    private static final String APPLICATION_NAME = "java:app/AppName";

    private final LannerActivationSpec spec;
    private final String name;
    private final BeanLookups jndi;

    /** Runs on the deploying thread. */
    BeanSource(LannerActivationSpec spec, MessageEndpointFactory endpoints) {
        Class<?> bean = endpoints.getEndpointClass();
        this.spec = spec;
        this.name = bean == null ? "a bean" : bean.getName();
        this.jndi = new BeanLookups(
                spec.getDestinationLookup(),
                spec.getDestination(),
                spec.getConnectionFactoryLookup(),
                APPLICATION_NAME);
    }

    LannerActivationSpec spec() {
        return spec;
    }

    String name() {
        return name;
    }

    Inbox.Source resolve() throws InvalidPropertyException {
        Destination destination = destination();
        boolean isTopic = destination instanceof Topic;
        if (spec.namesTopic().orElse(isTopic) != isTopic || (spec.isDurable() && !isTopic)) {
            throw new InvalidPropertyException("'" + destination + "' is a " + (isTopic ? "topic" : "queue")
                    + ", which does not fit the activation properties destinationType=" + spec.getDestinationType()
                    + " and subscriptionDurability=" + spec.getSubscriptionDurability() + ".");
        }
        String clientId = spec.getClientId() != null
                ? spec.getClientId()
                : factory().map(LannerManagedConnectionFactory::getClientId).orElse(null);
        try {
            return new Inbox.Source(
                    destination,
                    spec.destinationProperties(),
                    spec.getMessageSelector(),
                    clientId,
                    subscription(),
                    spec.isDurable());
        } catch (InvalidDestinationRuntimeException e) {
            throw new InvalidPropertyException("The bean's destination is wrong. " + e.getMessage(), e);
        } catch (JMSRuntimeException e) {
            throw new InvalidPropertyException(
                    "The activation property messageSelector is wrong. " + e.getMessage(), e);
        }
    }

    /** Returns the user that the bean names, or else its factory's, or else null for the URL's. */
    @Nullable
    Credentials credentials() throws InvalidPropertyException {
        Credentials own = spec.credentials();
        return own != null
                ? own
                : factory().map(LannerManagedConnectionFactory::credentials).orElse(null);
    }

    /** Returns the factory that the bean names, if it names one. */
    Optional<LannerManagedConnectionFactory> factory() throws InvalidPropertyException {
        String lookup = spec.getConnectionFactoryLookup();
        return lookup == null
                ? Optional.empty()
                : Optional.of(lookUp("connectionFactoryLookup", lookup, ContainerConnectionFactory.class)
                        .managed());
    }

    /** The activation's name would not do for a default, since WildFly gives every bean the same. */
    Optional<DefaultSubscription> defaultSubscription() throws InvalidPropertyException {
        return spec.isDurable() && spec.getSubscriptionName() == null
                ? Optional.of(new DefaultSubscription(
                        new ApplicationName(
                                jndi.find(APPLICATION_NAME).orElse("").toString()),
                        name))
                : Optional.empty();
    }

    private Destination destination() throws InvalidPropertyException {
        String lookup = spec.getDestinationLookup();
        if (lookup != null) {
            return lookUp("destinationLookup", lookup, Destination.class);
        }
        String given = requireNonNull(spec.getDestination());
        if (!spec.usesJndi().orElse(true)) {
            return named(given);
        }
        Optional<Object> bound = jndi.find(given);
        if (bound.isEmpty() && spec.namesTopic().isPresent() && Server.isWildFly()) {
            // As Artemis has it, whatever useJNDI says. OpenMQ has no such rule, and refuses a name with a slash.
            return named(given.substring(given.lastIndexOf('/') + 1));
        }
        boolean isJndiName = spec.usesJndi().isPresent()
                || given.startsWith("java:")
                || given.contains("/")
                || bound.orElse("") instanceof Destination;
        return isJndiName ? lookUp("destination", given, Destination.class) : named(given);
    }

    private Destination named(String destination) throws InvalidPropertyException {
        try {
            return spec.namesTopic().orElse(false) ? new LannerTopic(destination) : new LannerQueue(destination);
        } catch (JMSRuntimeException e) {
            throw new InvalidPropertyException("The activation property destination is wrong. " + e.getMessage(), e);
        }
    }

    private String subscription() throws InvalidPropertyException {
        String given = spec.getSubscriptionName();
        return given != null
                ? given
                : defaultSubscription()
                        .map(DefaultSubscription::name)
                        .orElseGet(() -> UUID.randomUUID().toString());
    }

    private <T> T lookUp(String property, String jndiName, Class<T> type) throws InvalidPropertyException {
        String problem = "The activation property " + property + " is '" + jndiName + "', ";
        Object found = jndi.find(jndiName)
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
}
