package io.lanner.ra;

import static java.util.Objects.requireNonNull;

import io.lanner.jms.LannerDestination;
import io.lanner.jms.LannerQueue;
import jakarta.jms.Destination;
import jakarta.jms.JMSRuntimeException;
import jakarta.resource.spi.InvalidPropertyException;
import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Finds the destination that a bean's activation properties name. */
final class BeanDestination {
    private BeanDestination() {}

    static Destination resolve(LannerActivationSpec spec) throws InvalidPropertyException {
        String lookup = spec.getDestinationLookup();
        if (lookup != null) {
            return lookUp("destinationLookup", lookup);
        }
        String name = requireNonNull(spec.getDestination());
        Optional<Boolean> useJndi = spec.usesJndi();
        boolean isJndiName = useJndi.orElseGet(() -> name.startsWith("java:") || name.contains("/") || isBound(name));
        if (isJndiName) {
            return lookUp("destination", name);
        }
        try {
            return new LannerQueue(name);
        } catch (JMSRuntimeException e) {
            throw new InvalidPropertyException("The activation property destination is wrong. " + e.getMessage(), e);
        }
    }

    private static boolean isBound(String name) {
        try {
            return find(name) instanceof Destination;
        } catch (NamingException e) {
            return false;
        }
    }

    private static Destination lookUp(String property, String name) throws InvalidPropertyException {
        Object found;
        try {
            found = find(name);
        } catch (NamingException e) {
            throw new InvalidPropertyException(
                    "The activation property " + property + " is '" + name + "', and JNDI has no such name. Define that"
                            + " destination, or give a queue's own name in destination, with useJNDI=false if it has a slash.",
                    e);
        }
        if (found instanceof LannerDestination destination) {
            return destination;
        }
        throw new InvalidPropertyException(
                "The activation property " + property + " is '" + name + "', which JNDI binds to a "
                        + found.getClass().getName() + ". Define that destination for the resource adapter 'lanner'.");
    }

    @SuppressWarnings("BanJNDI") // The name comes from the deployment, not from a message.
    private static Object find(String name) throws NamingException {
        return InitialContext.doLookup(name);
    }
}
