package io.lanner.ra;

import jakarta.jms.JMSException;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** The resource adapter. WildFly starts several for one RAR; those that name one directory share its queue manager. */
public final class LannerResourceAdapter implements ResourceAdapter, Serializable {
    /** Begins the reason for a failed start. The installer looks for these words in WildFly's verdict. */
    static final String CANNOT_START = "Lanner cannot start. ";

    private static final long serialVersionUID = 1L;

    private final ArrayDeque<AdministeredDestination> undeclared = new ArrayDeque<>();
    private String url = "";
    private int deactivationTimeoutSeconds = 30;
    private transient volatile @Nullable Running running;

    public String getUrl() {
        return url;
    }

    public void setUrl(@Nullable String url) {
        this.url = url == null ? "" : url.strip();
    }

    public Integer getDeactivationTimeout() {
        return deactivationTimeoutSeconds;
    }

    public void setDeactivationTimeout(Integer seconds) {
        this.deactivationTimeoutSeconds = seconds;
    }

    @Override
    public synchronized void start(BootstrapContext context) throws ResourceAdapterInternalException {
        Site site = null;
        try {
            site = new Site(AdapterUrl.choose(url, System.getProperties(), System.getenv()), context);
            while (!undeclared.isEmpty()) {
                site.define(undeclared.remove());
            }
            running = new Running(site, new ConcurrentHashMap<>());
        } catch (JMSException | UnavailableException | RuntimeException e) {
            // WildFly does not call stop() after a failed start.
            if (site != null) {
                site.close();
            }
            throw new ResourceAdapterInternalException(CANNOT_START + e.getMessage(), e);
        }
    }

    @Override
    public void stop() {
        Running stopping = running;
        if (stopping == null) {
            return;
        }
        // Payara can stop an adapter without deactivating its beans.
        stopping.activations().values().forEach(Activation::stopClaiming);
        stopping.activations().values().forEach(this::deactivate);
        running = null;
        stopping.site().close();
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof LannerActivationSpec settings)) {
            throw new NotSupportedException(
                    "Lanner cannot activate a " + spec.getClass().getName());
        }
        // Payara does not validate.
        settings.validate();
        Running current = running();
        Activation activation = Activation.start(current.site(), endpoints, settings);
        Activation previous = current.activations().put(new Endpoint(endpoints, spec), activation);
        if (previous != null) {
            deactivate(previous);
        }
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        Running current = running;
        Activation activation = current == null ? null : current.activations().remove(new Endpoint(endpoints, spec));
        if (activation != null) {
            deactivate(activation);
        }
    }

    /** Returns one resource, which lists every prepared branch that the URL's user may complete. */
    @Override
    public XAResource[] getXAResources(ActivationSpec[] specs) throws ResourceException {
        return new XAResource[] {site().recovery()};
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LannerResourceAdapter that
                && url.equals(that.url)
                && deactivationTimeoutSeconds == that.deactivationTimeoutSeconds;
    }

    @Override
    public int hashCode() {
        return Objects.hash(url, deactivationTimeoutSeconds);
    }

    /** Applies a definition now, or at the start if that has not come yet. */
    synchronized void declare(AdministeredDestination destination) throws ResourceException {
        Running current = running;
        if (current == null) {
            undeclared.add(destination);
            return;
        }
        try {
            current.site().define(destination);
        } catch (JMSException | CompletionException e) {
            throw new ResourceException("Cannot define '" + destination + "'. " + e.getMessage(), e);
        }
    }

    Site site() throws ResourceException {
        return running().site();
    }

    private Running running() throws ResourceException {
        Running current = running;
        if (current == null) {
            throw new jakarta.resource.spi.IllegalStateException("The Lanner resource adapter is not running.");
        }
        return current;
    }

    private void deactivate(Activation activation) {
        activation.stop(Duration.ofSeconds(deactivationTimeoutSeconds));
    }

    private record Running(Site site, Map<Endpoint, Activation> activations) {}

    /** An activation's name would not do as a key: WildFly gives every bean the same. */
    private record Endpoint(MessageEndpointFactory factory, ActivationSpec spec) {}
}
