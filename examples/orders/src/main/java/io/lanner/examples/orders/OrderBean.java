package io.lanner.examples.orders;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** Books each order. Taking the message and inserting the row are one transaction: both happen, or neither does. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "orders"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
        })
public class OrderBean implements MessageListener {
    private static final Logger LOG = System.getLogger(OrderBean.class.getName());

    @Inject
    private OrderBook book;

    @Override
    public void onMessage(Message message) {
        try {
            String item = message.getBody(String.class);
            book.add(message.getJMSMessageID(), item);
            LOG.log(Level.INFO, "OrderBean received: {0}", item);
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
