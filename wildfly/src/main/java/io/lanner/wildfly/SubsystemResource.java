package io.lanner.wildfly;

import java.util.HashMap;
import java.util.Map;
import org.jboss.as.controller.AbstractBoottimeAddStepHandler;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.ReloadRequiredRemoveStepHandler;
import org.jboss.as.controller.ReloadRequiredWriteAttributeHandler;
import org.jboss.as.controller.SimpleAttributeDefinition;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.operations.validation.StringAllowedValuesValidator;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.as.controller.registry.Resource;
import org.jboss.as.server.AbstractDeploymentChainStep;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.as.server.deployment.Phase;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The subsystem itself. Adding it puts Lanner's processors in the way of every deployment. */
final class SubsystemResource extends SimpleResourceDefinition {
    static final PathElement PATH = PathElement.pathElement("subsystem", LannerExtension.SUBSYSTEM);

    static final SimpleAttributeDefinition AUTO_CREATE = new SimpleAttributeDefinitionBuilder(
                    "auto-create", ModelType.STRING, true)
            .setDefaultValue(new ModelNode("topics"))
            .setValidator(new StringAllowedValuesValidator("none", "topics", "all"))
            .setRestartAllServices()
            .build();

    SubsystemResource(DefinitionResolver resolver) {
        super(new Parameters(PATH, LannerExtension.descriptions())
                .setAddHandler(new Add(resolver))
                .setRemoveHandler(ReloadRequiredRemoveStepHandler.INSTANCE));
    }

    @Override
    public void registerAttributes(ManagementResourceRegistration registration) {
        registration.registerReadWriteAttribute(AUTO_CREATE, null, ReloadRequiredWriteAttributeHandler.INSTANCE);
    }

    private static final class Add extends AbstractBoottimeAddStepHandler {
        private final DefinitionResolver resolver;

        Add(DefinitionResolver resolver) {
            this.resolver = resolver;
        }

        @Override
        protected void performBoottime(OperationContext context, ModelNode operation, ModelNode model)
                throws OperationFailedException {
            Map<String, Map<String, String>> settings = new HashMap<>();
            for (Resource.ResourceEntry setting :
                    context.readResource(PathAddress.EMPTY_ADDRESS).getChildren(AddressSettingResource.TYPE)) {
                settings.put(setting.getName(), BoundResource.PROPERTIES.unwrap(context, setting.getModel()));
            }
            resolver.configure(
                    new AddressSettings(settings),
                    AUTO_CREATE.resolveModelAttribute(context, model).asString());
            context.addStep(
                    new AbstractDeploymentChainStep() {
                        @Override
                        protected void execute(DeploymentProcessorTarget target) {
                            target.addDeploymentProcessor(
                                    LannerExtension.SUBSYSTEM,
                                    Phase.POST_MODULE,
                                    Phase.POST_MODULE_RESOURCE_DEF_XML_JMS_CONNECTION_FACTORY + 1,
                                    new DefinitionProcessor(resolver));
                            target.addDeploymentProcessor(
                                    LannerExtension.SUBSYSTEM,
                                    Phase.INSTALL,
                                    Phase.INSTALL_MODULE_JNDI_BINDINGS - 1,
                                    new JmsXmlProcessor(resolver));
                        }
                    },
                    OperationContext.Stage.RUNTIME);
        }
    }
}
