package io.lanner.it.app;

import jakarta.ejb.EJBException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Records each message, then does what a subclass adds. */
public abstract class RecordingListener implements MessageListener {
    private final String queue;

    protected RecordingListener(String queue) {
        this.queue = queue;
    }

    @Override
    public void onMessage(Message message) {
        try {
            Sightings.record(queue, message);
            if (message.getIntProperty("JMSXDeliveryCount") <= count(message, "throwTimes")) {
                throw new IllegalStateException("Failing as the message asks");
            }
            handle(message);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new EJBException(e);
        }
    }

    protected void handle(Message message) throws Exception {}

    protected static int count(Message message, String property) throws JMSException {
        return message.propertyExists(property) ? message.getIntProperty(property) : 0;
    }
}
