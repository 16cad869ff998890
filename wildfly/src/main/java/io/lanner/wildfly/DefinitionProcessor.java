package io.lanner.wildfly;

import java.util.HashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import org.jboss.as.ee.component.Attachments;
import org.jboss.as.ee.component.BindingConfiguration;
import org.jboss.as.ee.component.ComponentDescription;
import org.jboss.as.ee.component.EEModuleClassDescription;
import org.jboss.as.ee.component.EEModuleDescription;
import org.jboss.as.ejb3.component.messagedriven.MessageDrivenComponentDescription;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;

/**
 * Leads a module's beans and definitions, from annotations and descriptors alike, to Lanner unless they name an adapter
 * that is really another. WildFly's own way to another adapter is not used: it starts one for each definition, under a name
 * that two applications can share.
 */
record DefinitionProcessor(DefinitionResolver resolver) implements DeploymentUnitProcessor {
    @Override
    public void deploy(DeploymentPhaseContext context) throws DeploymentUnitProcessingException {
        EEModuleDescription module = context.getDeploymentUnit().getAttachment(Attachments.EE_MODULE_DESCRIPTION);
        if (module == null) {
            return;
        }
        replaceIn(module.getBindingConfigurations());
        for (EEModuleClassDescription type : module.getClassDescriptions()) {
            replaceIn(type.getBindingConfigurations());
        }
        for (ComponentDescription component : module.getComponentDescriptions()) {
            replaceIn(component.getBindingConfigurations());
            if (component instanceof MessageDrivenComponentDescription bean && isOurs(bean.getResourceAdapterName())) {
                refuseRemoteBroker(bean);
                bean.setResourceAdapterName(DefinitionResolver.ADAPTER);
            }
        }
    }

    /** Lanner would ignore the properties, and the bean would read an empty queue here in place of the remote one. */
    private static void refuseRemoteBroker(MessageDrivenComponentDescription bean)
            throws DeploymentUnitProcessingException {
        if (bean.getActivationProps().getProperty("connectorClassName", "").endsWith("NettyConnectorFactory")) {
            throw new DeploymentUnitProcessingException(
                    "The bean " + bean.getComponentName() + " has a connector to a remote"
                            + " Artemis, but its adapter is Lanner. Name a pooled-connection-factory for that broker as its adapter.");
        }
    }

    private void replaceIn(List<BindingConfiguration> bindings) throws DeploymentUnitProcessingException {
        for (ListIterator<BindingConfiguration> each = bindings.listIterator(); each.hasNext(); ) {
            BindingConfiguration binding = each.next();
            String name = binding.getName();
            Object source = binding.getSource();
            Optional<Definition> definition = Optional.empty();
            if (PrivateField.DESTINATION_ADAPTER.isIn(source)) {
                definition = destination(name, source);
            } else if (PrivateField.FACTORY_ADAPTER.isIn(source)) {
                definition = factory(source);
            }
            definition.ifPresent(
                    found -> each.set(new BindingConfiguration(name, new DefinitionSource(name, found, resolver))));
        }
    }

    private Optional<Definition> destination(String jndiName, Object source) throws DeploymentUnitProcessingException {
        String adapter = PrivateField.DESTINATION_ADAPTER.text(source);
        if (!isOurs(adapter)) {
            return Optional.empty();
        }
        boolean namesLanner =
                isLanner(adapter) || PrivateField.DESTINATION_CLASS.text(source).startsWith("io.lanner.");
        Map<String, String> properties = properties(source, namesLanner);
        if (!namesLanner) {
            JmsXmlProcessor.refuseSelector(jndiName, properties.getOrDefault("selector", ""));
        }
        putUnlessEmpty(properties, Definition.NAME, PrivateField.DESTINATION_NAME.text(source));
        boolean isQueue = PrivateField.DESTINATION_INTERFACE.text(source).endsWith("Queue");
        return Optional.of(new Definition(isQueue ? Definition.Kind.QUEUE : Definition.Kind.TOPIC, properties));
    }

    private Optional<Definition> factory(Object source) {
        String adapter = PrivateField.FACTORY_ADAPTER.text(source);
        if (!isOurs(adapter)) {
            return Optional.empty();
        }
        Map<String, String> properties = properties(source, isLanner(adapter));
        putUnlessEmpty(properties, "user", PrivateField.FACTORY_USER.text(source));
        putUnlessEmpty(properties, "password", PrivateField.FACTORY_PASSWORD.text(source));
        putUnlessEmpty(properties, "clientId", PrivateField.FACTORY_CLIENT_ID.text(source));
        putUnlessEmpty(properties, "transactional", PrivateField.FACTORY_TRANSACTIONAL.text(source));
        return Optional.of(new Definition(Definition.Kind.FACTORY, properties));
    }

    private boolean isOurs(String adapter) {
        return adapter.isEmpty() || isLanner(adapter) || resolver.standsInFor(adapter);
    }

    private static boolean isLanner(String adapter) {
        return adapter.equals(DefinitionResolver.ADAPTER) || adapter.equals(DefinitionResolver.ADAPTER + ".rar");
    }

    private static Map<String, String> properties(Object source, boolean namesLanner) {
        Map<String, String> properties = new HashMap<>();
        Map<String, String> given = PrivateField.PROPERTIES.of(source);
        given.forEach((name, value) -> putUnlessEmpty(properties, name.strip(), value == null ? "" : value.strip()));
        if (!namesLanner) {
            properties.put(Definition.FOREIGN, Definition.LENIENT);
        }
        return properties;
    }

    /** A property that the definition has already wins. */
    private static void putUnlessEmpty(Map<String, String> properties, String name, String value) {
        if (!value.isEmpty()) {
            properties.putIfAbsent(name, value);
        }
    }
}
