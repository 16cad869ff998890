package io.lanner.wildfly;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jboss.as.ee.component.InjectionSource;
import org.jboss.as.naming.ManagedReferenceFactory;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.msc.inject.Injector;
import org.jboss.msc.service.ServiceBuilder;
import org.jspecify.annotations.Nullable;

/** Gives the JNDI name that an application has defined its object from Lanner. */
@SuppressWarnings("deprecation") // WildFly's bindings are made with the service container's older interfaces.
final class DefinitionSource extends InjectionSource {
    private final String jndiName;
    private final Definition definition;
    private final DefinitionResolver resolver;

    DefinitionSource(String jndiName, Definition definition, DefinitionResolver resolver) {
        this.jndiName = jndiName;
        this.definition = definition;
        this.resolver = resolver;
    }

    @Override
    public void getResourceValue(
            ResolutionContext context,
            ServiceBuilder<?> binding,
            DeploymentPhaseContext phase,
            Injector<ManagedReferenceFactory> target) {
        boolean unnamed = definition.kind() != Definition.Kind.FACTORY
                && !definition.properties().containsKey(Definition.NAME);
        resolver.supply(unnamed ? withScope(context) : definition, binding, target);
    }

    /** WildFly compares the sources when a name is defined twice. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DefinitionSource that
                && jndiName.equals(that.jndiName)
                && definition.equals(that.definition);
    }

    @Override
    public int hashCode() {
        return Objects.hash(jndiName, definition);
    }

    @Override
    public String toString() {
        return definition.toString();
    }

    /** Tells the adapter whose the JNDI name is, so that those who share the name share the destination, and no others. */
    private Definition withScope(ResolutionContext context) {
        Map<String, String> properties = new HashMap<>(definition.properties());
        String path = jndiName.replaceFirst("^java:(global|app|module|comp)?/?", "");
        boolean ofComponent = jndiName.startsWith("java:comp/");
        boolean ofModule = ofComponent || jndiName.startsWith("java:module/");
        if (ofModule || jndiName.startsWith("java:app/")) {
            properties.put("lanner.application", context.getApplicationName());
        }
        if (ofModule) {
            properties.put("lanner.module", context.getModuleName());
        }
        properties.put(
                "lanner.path",
                ofComponent && !context.isCompUsesModule() ? context.getComponentName() + "/" + path : path);
        return new Definition(definition.kind(), properties);
    }
}
