package io.lanner.wildfly;

import java.util.List;
import org.jboss.as.naming.ServiceBasedNamingStore;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.as.naming.service.BinderService;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.ServiceTarget;

/** The services that bind one object under its server-wide JNDI names. */
@SuppressWarnings("deprecation") // WildFly's bindings are made with the service container's older interfaces.
record Binders(List<ContextNames.BindInfo> entries) {
    static Binders of(List<String> entries) {
        return new Binders(entries.stream().map(ContextNames::bindInfoFor).toList());
    }

    List<ServiceName> names() {
        return entries.stream().map(ContextNames.BindInfo::getBinderServiceName).toList();
    }

    /** Installs them as passive, so that the adapter can be missing or be replaced without that counting as their failure. */
    void installPassive(ServiceTarget target, Definition definition, DefinitionResolver resolver) {
        for (ContextNames.BindInfo name : entries) {
            BinderService binder = new BinderService(name.getBindName());
            ServiceBuilder<?> builder = target.addService(name.getBinderServiceName(), binder);
            builder.addDependency(
                    name.getParentContextServiceName(), ServiceBasedNamingStore.class, binder.getNamingStoreInjector());
            resolver.supply(definition, builder, binder.getManagedObjectInjector());
            builder.setInitialMode(ServiceController.Mode.PASSIVE).install();
        }
    }
}
