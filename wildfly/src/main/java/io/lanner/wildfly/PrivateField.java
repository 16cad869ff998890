package io.lanner.wildfly;

import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields in which WildFly keeps what it has parsed of a deployment, and for which it has no public methods. */
enum PrivateField {
    PROPERTIES("org.jboss.as.ee.resource.definition.ResourceDefinitionInjectionSource", "properties"),
    DESTINATION_ADAPTER(Owner.DESTINATION, "resourceAdapter"),
    DESTINATION_INTERFACE(Owner.DESTINATION, "interfaceName"),
    DESTINATION_CLASS(Owner.DESTINATION, "className"),
    DESTINATION_NAME(Owner.DESTINATION, "destinationName"),
    FACTORY_ADAPTER(Owner.FACTORY, "resourceAdapter"),
    FACTORY_USER(Owner.FACTORY, "user"),
    FACTORY_PASSWORD(Owner.FACTORY, "password"),
    FACTORY_CLIENT_ID(Owner.FACTORY, "clientId"),
    FACTORY_TRANSACTIONAL(Owner.FACTORY, "transactional"),
    XML_FILES(Owner.PACKAGE + "MessagingAttachments", "PARSE_RESULT"),
    XML_QUEUES(Owner.PACKAGE + "ParseResult", "queues"),
    XML_TOPICS(Owner.PACKAGE + "ParseResult", "topics"),
    XML_NAME(Owner.PACKAGE + "JmsDestination", "name"),
    XML_MODEL(Owner.PACKAGE + "JmsDestination", "destination");

    private static final class Owner {
        static final String PACKAGE = "org.wildfly.extension.messaging.activemq.deployment.";
        static final String DESTINATION = PACKAGE + "JMSDestinationDefinitionInjectionSource";
        static final String FACTORY = PACKAGE + "JMSConnectionFactoryDefinitionInjectionSource";
    }

    private final String owner;
    private final String field;

    PrivateField(String owner, String field) {
        this.owner = owner;
        this.field = field;
    }

    boolean isIn(Object instance) {
        return instance.getClass().getName().equals(owner);
    }

    /** Returns the value as text, which is empty if there is none. */
    String text(Object instance) {
        return Objects.toString(value(instance), "");
    }

    /** @param instance null for a static field */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Several of the types are not public either.
    <T> T of(@Nullable Object instance) {
        return (T) Objects.requireNonNull(value(instance), field);
    }

    Field find() throws ReflectiveOperationException {
        Field found =
                Class.forName(owner, false, PrivateField.class.getClassLoader()).getDeclaredField(field);
        found.setAccessible(true);
        return found;
    }

    private @Nullable Object value(@Nullable Object instance) {
        try {
            return find().get(instance);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(
                    "This WildFly lacks " + owner + "." + field + ", which Lanner's extension needs.", e);
        }
    }
}
