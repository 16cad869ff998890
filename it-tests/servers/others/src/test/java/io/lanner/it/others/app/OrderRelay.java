package io.lanner.it.others.app;

import jakarta.ejb.EJBException;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Passes messages on to the example's queue, through the factory that names Lanner. */
public abstract class OrderRelay implements MessageListener {
    public static final String QUEUE = "requests";

    @Inject
    @JMSConnectionFactory("lanner/ConnectionFactory")
    private JMSContext jms;

    @Override
    public void onMessage(Message message) {
        try {
            jms.createProducer().send(jms.createQueue("orders"), message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
