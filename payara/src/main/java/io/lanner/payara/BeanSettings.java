package io.lanner.payara;

import com.sun.enterprise.config.serverbeans.Config;
import com.sun.enterprise.connectors.jms.config.JmsService;
import com.sun.enterprise.deployment.EjbMessageBeanDescriptor;
import com.sun.enterprise.deployment.EnvironmentProperty;
import com.sun.enterprise.deployment.MessageDestinationDescriptor;
import com.sun.enterprise.deployment.runtime.BeanPoolDescriptor;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.glassfish.api.admin.ServerEnvironment;
import org.glassfish.config.support.TranslatedConfigView;
import org.glassfish.internal.api.Globals;
import org.jspecify.annotations.Nullable;

/** What a message-driven bean says outside its activation properties, which Payara passes on to OpenMQ alone. */
record BeanSettings(EjbMessageBeanDescriptor bean) {
    /** An entry of OpenMQ's address list, with its host and port. */
    private static final Pattern ADDRESS = Pattern.compile("(?:\\w+://)?([^:/?]*)(?::(\\d+))?(?:[/?].*)?");

    /** Fails a bean that reads another broker than the domain's own, as it would wait on an empty queue here. */
    void checkBroker() {
        values("addressList")
                .map(TranslatedConfigView::expandValue)
                .flatMap(Pattern.compile(",")::splitAsStream)
                .map(String::strip)
                .filter(address -> !isDomainsOwn(address))
                .findFirst()
                .ifPresent(address -> {
                    throw new IllegalArgumentException(
                            "The addressList of the bean " + bean.getName() + " has " + address
                                    + ", which is not this domain's broker. Remove that property to read from Lanner, or name"
                                    + " a resource adapter that you have deployed for that broker.");
                });
    }

    /** Adds Lanner's property for each such setting, unless the bean has that already. */
    void addActivationProperties(@Nullable BeanPoolDescriptor pool) {
        if (!has("destination")) {
            offer("destinationLookup", destinationName());
        }
        offer("connectionFactoryLookup", factoryName());
        offer("subscriptionName", bean.getDurableSubscriptionName());
        if (pool != null && pool.getMaxPoolSize() > 0) {
            offer("beanPoolSize", String.valueOf(pool.getMaxPoolSize()));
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

    private static boolean isDomainsOwn(String address) {
        Matcher parts = ADDRESS.matcher(address);
        JmsService broker = Globals.getDefaultHabitat()
                .getService(Config.class, ServerEnvironment.DEFAULT_INSTANCE_NAME)
                .getExtensionByType(JmsService.class);
        return parts.matches()
                && broker.getJmsHost().stream()
                        .anyMatch(own -> Objects.requireNonNullElse(parts.group(2), "7676")
                                        .equals(own.getPort())
                                && Stream.of("", "localhost", "127.0.0.1", own.getHost())
                                        .anyMatch(parts.group(1)::equalsIgnoreCase));
    }

    private boolean has(String property) {
        return values(property).findAny().isPresent();
    }

    private Stream<String> values(String property) {
        return Stream.concat(
                        bean.getActivationConfigProperties().stream(),
                        bean.getRuntimeActivationConfigProperties().stream())
                .filter(given -> property.equalsIgnoreCase(given.getName()) && isGiven(given.getValue()))
                .map(EnvironmentProperty::getValue);
    }

    private static boolean isGiven(@Nullable String value) {
        return value != null && !value.isBlank();
    }
}
