package io.lanner.wildfly;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jboss.as.naming.ServiceBasedNamingStore;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.as.naming.service.BinderService;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.ServiceTarget;

/** The services that bind one object under its server-wide JNDI names. Two spellings of a name are one service. */
@SuppressWarnings("deprecation") // WildFly's bindings are made with the service container's older interfaces.
record Binders(Map<ServiceName, ContextNames.BindInfo> byName) {
    static Binders of(List<String> entries) {
        Map<ServiceName, ContextNames.BindInfo> byName = new HashMap<>();
        entries.stream().map(ContextNames::bindInfoFor).forEach(name -> byName.put(name.getBinderServiceName(), name));
        return new Binders(byName);
    }

    Set<ServiceName> names() {
        return byName.keySet();
    }

    /** Installs them as passive, so that the adapter can be missing or be replaced without that counting as their failure. */
    void installPassive(ServiceTarget target, Definition definition, Catalog catalog) {
        for (ContextNames.BindInfo name : byName.values()) {
            BinderService binder = new BinderService(name.getBindName());
            ServiceBuilder<?> builder = target.addService(name.getBinderServiceName(), binder);
            builder.addDependency(
                    name.getParentContextServiceName(), ServiceBasedNamingStore.class, binder.getNamingStoreInjector());
            catalog.supply(definition, builder, binder.getManagedObjectInjector());
            builder.setInitialMode(ServiceController.Mode.PASSIVE).install();
        }
    }
}
