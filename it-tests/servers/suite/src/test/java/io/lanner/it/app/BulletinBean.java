package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** Relays from a durable subscription, whose name it leaves to the adapter. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = BulletinBean.TOPIC),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class BulletinBean extends Relay implements MessageListener {
    public static final String TOPIC = "bulletins";
}
