package io.lanner.jms;

import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.XAJMSContext;
import javax.transaction.xa.XAResource;

/** The simplified API over an XA session. */
final class LannerXaContext extends LannerContext implements XAJMSContext {
    LannerXaContext(LannerConnection connection) {
        super(connection, SessionMode.AUTO);
    }

    @Override
    public JMSContext getContext() {
        return this;
    }

    @Override
    public XAResource getXAResource() {
        return ((LannerXaSession) Errors.unchecked(this::session)).getXAResource();
    }

    @Override
    LannerSession openSession(LannerConnection on) throws JMSException {
        return on.openXaSession(Domain.BOTH);
    }
}
