package io.lanner.wildfly;

import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.ReloadRequiredAddStepHandler;
import org.jboss.as.controller.ReloadRequiredRemoveStepHandler;
import org.jboss.as.controller.ReloadRequiredWriteAttributeHandler;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.registry.ManagementResourceRegistration;

/** One of the {@link AddressSettings} in the server's configuration, which are read at boot. */
final class AddressSettingResource extends SimpleResourceDefinition {
    static final String TYPE = "address-setting";

    AddressSettingResource() {
        super(new Parameters(PathElement.pathElement(TYPE), LannerExtension.descriptions(TYPE))
                .setAddHandler(ReloadRequiredAddStepHandler.INSTANCE)
                .setRemoveHandler(ReloadRequiredRemoveStepHandler.INSTANCE));
    }

    @Override
    public void registerAttributes(ManagementResourceRegistration registration) {
        registration.registerReadWriteAttribute(
                BoundResource.PROPERTIES, null, ReloadRequiredWriteAttributeHandler.INSTANCE);
    }
}
