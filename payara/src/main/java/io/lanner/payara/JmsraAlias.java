package io.lanner.payara;

import static com.sun.appserv.connectors.internal.api.ConnectorConstants.DEFAULT_JMS_ADAPTER;

import com.sun.appserv.connectors.internal.api.ConnectorRuntimeException;
import com.sun.enterprise.connectors.ActiveOutboundResourceAdapter;
import com.sun.enterprise.connectors.ConnectorConnectionPool;
import com.sun.enterprise.connectors.ConnectorRuntime;
import com.sun.enterprise.connectors.inbound.ActiveInboundResourceAdapter;
import com.sun.enterprise.connectors.inbound.MessageEndpointFactoryInfo;
import com.sun.enterprise.deployment.ConnectorDescriptor;
import com.sun.enterprise.deployment.EjbMessageBeanDescriptor;
import com.sun.enterprise.deployment.runtime.BeanPoolDescriptor;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import java.util.Properties;
import javax.naming.NamingException;
import org.glassfish.resourcebase.resources.api.ResourceInfo;
import org.jspecify.annotations.Nullable;

/** Lanner's running adapter under the name {@code jmsra}. It extends the class that Payara asks for administered objects. */
final class JmsraAlias extends ActiveOutboundResourceAdapter implements ActiveInboundResourceAdapter {
    private final ActiveInboundResourceAdapter lanner;

    JmsraAlias(ActiveInboundResourceAdapter lanner) {
        this.lanner = lanner;
    }

    @Override
    public String getModuleName() {
        return DEFAULT_JMS_ADAPTER;
    }

    @Override
    public ConnectorDescriptor getDescriptor() {
        return lanner.getDescriptor();
    }

    @Override
    public ClassLoader getClassLoader() {
        return lanner.getClassLoader();
    }

    @Override
    public ResourceAdapter getResourceAdapter() {
        return lanner.getResourceAdapter();
    }

    /** The adapter stops with its own deployment. */
    @Override
    public void destroy() {}

    /** Returns null if the pool's settings are wrong, which Payara has logged by then. */
    @Override
    public @Nullable ManagedConnectionFactory createManagedConnectionFactory(
            ConnectorConnectionPool pool, ClassLoader loader) {
        ManagedConnectionFactory own = lanner.createManagedConnectionFactory(pool, loader);
        return own == null ? null : new JmsraPoolFactory(own);
    }

    /** Only recovery asks for these, and it finds every branch through Lanner's own pool. */
    @Override
    public ManagedConnectionFactory[] createManagedConnectionFactories(
            ConnectorConnectionPool pool, ClassLoader loader) {
        return new ManagedConnectionFactory[0];
    }

    @Override
    public void addAdminObject(
            String application, String adapter, ResourceInfo resource, String type, String className, Properties given)
            throws ConnectorRuntimeException {
        try {
            ConnectorRuntime.getRuntime()
                    .getResourceNamingService()
                    .publishObject(resource, new DestinationBinding(resource, type, given), true);
        } catch (NamingException e) {
            throw new ConnectorRuntimeException("Cannot bind the destination " + resource.getName() + ".", e);
        }
    }

    @Override
    public void updateMDBRuntimeInfo(EjbMessageBeanDescriptor bean, @Nullable BeanPoolDescriptor pool) {
        BeanSettings settings = new BeanSettings(bean);
        settings.checkBroker();
        settings.addActivationProperties(pool);
    }

    @Override
    public void validateActivationSpec(ActivationSpec spec) {
        lanner.validateActivationSpec(spec);
    }

    @Override
    public void addEndpointFactoryInfo(String id, MessageEndpointFactoryInfo endpoint) {
        lanner.addEndpointFactoryInfo(id, endpoint);
    }

    @Override
    public MessageEndpointFactoryInfo getEndpointFactoryInfo(String id) {
        return lanner.getEndpointFactoryInfo(id);
    }

    @Override
    public void removeEndpointFactoryInfo(String id) {
        lanner.removeEndpointFactoryInfo(id);
    }
}
