package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Receives the dead letters that were sent in a transaction. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "SYSTEM$;DEADXACT"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class DeadLetterBean implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Sightings.record("dead", message);
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
