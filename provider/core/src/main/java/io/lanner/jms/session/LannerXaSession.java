package io.lanner.jms.session;

import io.lanner.connect.Enlistment;
import io.lanner.connect.LannerXaResource;
import io.lanner.spi.session.BranchId;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicSession;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XATopicSession;

/**
 * A session whose work joins the branch that its resource is in, or else its container's transaction. Outside both, it
 * sends and acknowledges at once.
 */
final class LannerXaSession extends LannerSession implements XAQueueSession, XATopicSession {
    private final LannerXaResource resource;

    LannerXaSession(LannerConnection connection, Domain domain, LannerXaResource resource) {
        super(connection, SessionMode.AUTO, domain, () -> enlist(connection, resource));
        this.resource = resource;
    }

    @Override
    public LannerXaResource getXAResource() {
        return resource;
    }

    @Override
    public Session getSession() throws JMSException {
        checkOpen();
        return this;
    }

    @Override
    public QueueSession getQueueSession() throws JMSException {
        checkOpen();
        return this;
    }

    @Override
    public TopicSession getTopicSession() throws JMSException {
        checkOpen();
        return this;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        checkOpen();
        return SESSION_TRANSACTED;
    }

    @Override
    public void commit() throws JMSException {
        throw new TransactionInProgressException("An XA session is committed by its transaction manager.");
    }

    @Override
    public void rollback() throws JMSException {
        throw new TransactionInProgressException("An XA session is rolled back by its transaction manager.");
    }

    private static Enlistment enlist(LannerConnection connection, LannerXaResource resource) throws JMSException {
        BranchId branch = resource.branch();
        return branch != null ? () -> branch : connection.container().enlist();
    }
}
