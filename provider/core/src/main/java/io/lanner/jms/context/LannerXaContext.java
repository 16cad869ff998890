package io.lanner.jms.context;

import io.lanner.connect.Container;
import io.lanner.jms.message.Errors;
import io.lanner.jms.session.Domain;
import io.lanner.jms.session.JmsConnector;
import io.lanner.jms.session.LannerConnection;
import io.lanner.jms.session.LannerSession;
import io.lanner.jms.session.SessionMode;
import io.lanner.spi.session.Credentials;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** The simplified API over an XA session. */
public final class LannerXaContext extends LannerContext implements XAJMSContext {
    private LannerXaContext(LannerConnection connection) {
        super(connection, SessionMode.AUTO, new AtomicInteger());
    }

    /** Opens a context on a connection of its own. */
    public static XAJMSContext open(JmsConnector connector, Container container, @Nullable Credentials credentials) {
        return new LannerXaContext(Errors.unchecked(() -> connector.connectXa(container, Domain.BOTH, credentials)));
    }

    @Override
    public JMSContext getContext() {
        return this;
    }

    @Override
    public XAResource getXAResource() {
        return ((XASession) Errors.unchecked(this::session)).getXAResource();
    }

    @Override
    LannerSession openSession(LannerConnection on) throws JMSException {
        return (LannerSession) ((XAConnection) on).createXASession();
    }
}
