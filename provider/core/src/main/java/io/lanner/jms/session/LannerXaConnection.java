package io.lanner.jms.session;

import io.lanner.connect.Container;
import io.lanner.spi.session.ManagerSession;
import jakarta.jms.JMSException;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XASession;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicSession;

/** A connection whose sessions can also be XA sessions. */
public final class LannerXaConnection extends LannerConnection implements XAQueueConnection, XATopicConnection {
    LannerXaConnection(JmsConnector connector, ManagerSession managerSession, Container container, Domain domain) {
        super(connector, managerSession, container, domain);
    }

    @Override
    public XASession createXASession() throws JMSException {
        return openXaSession(Domain.BOTH);
    }

    @Override
    public XAQueueSession createXAQueueSession() throws JMSException {
        return openXaSession(Domain.QUEUES);
    }

    @Override
    public XATopicSession createXATopicSession() throws JMSException {
        return openXaSession(Domain.TOPICS);
    }
}
