package io.lanner.payara;

import static com.sun.appserv.connectors.internal.api.ConnectorConstants.DEFAULT_JMS_ADAPTER;

import com.sun.appserv.server.LifecycleEvent;
import com.sun.appserv.server.LifecycleListener;
import com.sun.enterprise.connectors.ConnectorRegistry;
import com.sun.enterprise.connectors.inbound.ActiveInboundResourceAdapter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.glassfish.api.event.EventListener.Event;
import org.glassfish.api.event.EventTypes;
import org.glassfish.api.event.Events;
import org.glassfish.internal.api.Globals;
import org.glassfish.internal.data.ApplicationInfo;
import org.glassfish.internal.deployment.Deployment;

/**
 * Registers a {@link JmsraAlias} for as long as {@code lanner.rar} is loaded. Without one Payara tries OpenMQ, which the
 * installer has disabled, so a message is refused rather than sent there.
 */
public final class DefaultProviderModule implements LifecycleListener {
    static final String LANNER = "lanner";

    private static final Logger LOG = System.getLogger(DefaultProviderModule.class.getName());

    /** Payara initializes its lifecycle modules before it loads any application. */
    @Override
    public void handleEvent(LifecycleEvent event) {
        if (event.getEventType() != LifecycleEvent.INIT_EVENT) {
            return;
        }
        Globals.get(Events.class).register(deployment -> {
            if (isLanners(deployment, Deployment.APPLICATION_LOADED)) {
                addAlias();
            } else if (isLanners(deployment, Deployment.APPLICATION_UNLOADED)) {
                removeAlias();
            }
        });
    }

    private static boolean isLanners(Event<?> event, EventTypes<ApplicationInfo> type) {
        return event.is(type) && event.hook() instanceof ApplicationInfo adapter && LANNER.equals(adapter.getName());
    }

    private static void addAlias() {
        ConnectorRegistry adapters = ConnectorRegistry.getInstance();
        if (adapters.getActiveResourceAdapter(LANNER) instanceof ActiveInboundResourceAdapter lanner) {
            adapters.addActiveResourceAdapter(DEFAULT_JMS_ADAPTER, new JmsraAlias(lanner));
            LOG.log(Level.INFO, "Lanner is the default messaging provider, and takes the place of jmsra.");
        }
    }

    private static void removeAlias() {
        ConnectorRegistry adapters = ConnectorRegistry.getInstance();
        if (adapters.getActiveResourceAdapter(DEFAULT_JMS_ADAPTER) instanceof JmsraAlias) {
            adapters.removeActiveResourceAdapter(DEFAULT_JMS_ADAPTER);
        }
    }
}
