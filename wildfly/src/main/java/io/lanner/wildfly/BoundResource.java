package io.lanner.wildfly;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.as.controller.AbstractAddStepHandler;
import org.jboss.as.controller.AbstractRemoveStepHandler;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.PropertiesAttributeDefinition;
import org.jboss.as.controller.ReloadRequiredWriteAttributeHandler;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.StringListAttributeDefinition;
import org.jboss.as.controller.access.management.SensitiveTargetAccessConstraintDefinition;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;

/** A queue, topic or factory in the server's configuration. Adding one binds it at once. */
final class BoundResource extends SimpleResourceDefinition {
    static final StringListAttributeDefinition ENTRIES = new StringListAttributeDefinition.Builder("entries")
            .setRequired(true)
            .setMinSize(1)
            .setAllowExpression(true)
            .setRestartAllServices()
            .build();

    static final PropertiesAttributeDefinition PROPERTIES = new PropertiesAttributeDefinition.Builder(
                    "properties", true)
            .setAllowExpression(true)
            // A factory's may have a password.
            .addAccessConstraint(SensitiveTargetAccessConstraintDefinition.CREDENTIAL)
            .setRestartAllServices()
            .build();

    BoundResource(Definition.Kind kind, DefinitionResolver resolver) {
        super(new Parameters(PathElement.pathElement(kind.resource), LannerExtension.descriptions(kind.resource))
                .setAddHandler(new AbstractAddStepHandler() {
                    @Override
                    protected void performRuntime(OperationContext context, ModelNode operation, ModelNode model)
                            throws OperationFailedException {
                        bind(kind, resolver, context, model);
                    }
                })
                .setRemoveHandler(new AbstractRemoveStepHandler() {
                    @Override
                    protected void performRuntime(OperationContext context, ModelNode operation, ModelNode model)
                            throws OperationFailedException {
                        if (kind == Definition.Kind.FACTORY) {
                            resolver.adapterNames().remove(context.getCurrentAddressValue());
                        }
                        Binders.of(ENTRIES.unwrap(context, model)).names().forEach(context::removeService);
                    }

                    @Override
                    protected void recoverServices(OperationContext context, ModelNode operation, ModelNode model)
                            throws OperationFailedException {
                        bind(kind, resolver, context, model);
                    }
                }));
    }

    @Override
    public void registerAttributes(ManagementResourceRegistration registration) {
        for (AttributeDefinition attribute : List.of(ENTRIES, PROPERTIES)) {
            registration.registerReadWriteAttribute(attribute, null, ReloadRequiredWriteAttributeHandler.INSTANCE);
        }
    }

    private static void bind(
            Definition.Kind kind, DefinitionResolver resolver, OperationContext context, ModelNode model)
            throws OperationFailedException {
        Map<String, String> properties = new HashMap<>(PROPERTIES.unwrap(context, model));
        properties.put(Definition.FOREIGN, Definition.STRICT);
        if (kind == Definition.Kind.FACTORY) {
            resolver.adapterNames().add(context.getCurrentAddressValue());
        } else {
            properties.put(Definition.NAME, context.getCurrentAddressValue());
        }
        try {
            Binders.of(ENTRIES.unwrap(context, model))
                    .installPassive(context.getCapabilityServiceTarget(), new Definition(kind, properties), resolver);
        } catch (RuntimeException e) {
            // A name may be taken or malformed. At boot, any other kind of exception would end the server.
            throw new OperationFailedException(
                    "The entries of " + context.getCurrentAddressValue() + " cannot be bound. " + e.getMessage(), e);
        }
    }
}
