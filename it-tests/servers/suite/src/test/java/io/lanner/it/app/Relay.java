package io.lanner.it.app;

import jakarta.ejb.EJBException;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Passes each message's text on to its reply queue, in the transaction that received it, with the name of this server. */
public abstract class Relay {
    public static final String NODE = "node";

    @Inject
    @JMSConnectionFactory("lanner/ConnectionFactory")
    private JMSContext jms;

    public void onMessage(Message message) {
        try {
            jms.createProducer()
                    .setProperty(NODE, ProcessHandle.current().pid())
                    .send(message.getJMSReplyTo(), message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
