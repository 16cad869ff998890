package io.lanner.wildfly;

import java.util.ArrayList;
import java.util.List;
import org.jboss.as.controller.Extension;
import org.jboss.as.controller.ExtensionContext;
import org.jboss.as.controller.ModelVersion;
import org.jboss.as.controller.SubsystemRegistration;
import org.jboss.as.controller.descriptions.ResourceDescriptionResolver;
import org.jboss.as.controller.descriptions.StandardResourceDescriptionResolver;
import org.jboss.as.controller.operations.common.GenericSubsystemDescribeHandler;
import org.jboss.as.controller.parsing.ExtensionParsingContext;
import org.jboss.as.controller.registry.ManagementResourceRegistration;

/** Registers the subsystem {@code lanner}. */
public final class LannerExtension implements Extension {
    static final String SUBSYSTEM = "lanner";

    @Override
    public void initialize(ExtensionContext context) {
        SubsystemRegistration subsystem = context.registerSubsystem(SUBSYSTEM, ModelVersion.create(1));
        DefinitionResolver resolver = new DefinitionResolver();
        ManagementResourceRegistration root = subsystem.registerSubsystemModel(new SubsystemResource(resolver));
        root.registerOperationHandler(
                GenericSubsystemDescribeHandler.DEFINITION, GenericSubsystemDescribeHandler.INSTANCE);
        for (Definition.Kind kind : Definition.Kind.values()) {
            root.registerSubModel(new BoundResource(kind, resolver));
        }
        root.registerSubModel(new AddressSettingResource());
        subsystem.registerXMLElementWriter(new SubsystemXml());
    }

    @Override
    public void initializeParsers(ExtensionParsingContext context) {
        context.setSubsystemXmlMapping(SUBSYSTEM, SubsystemXml.NAMESPACE, new SubsystemXml());
    }

    static ResourceDescriptionResolver descriptions(String... path) {
        List<String> keys = new ArrayList<>(List.of(SUBSYSTEM));
        keys.addAll(List.of(path));
        return new StandardResourceDescriptionResolver(
                String.join(".", keys),
                "io.lanner.wildfly.LocalDescriptions",
                LannerExtension.class.getClassLoader(),
                true,
                false);
    }
}
