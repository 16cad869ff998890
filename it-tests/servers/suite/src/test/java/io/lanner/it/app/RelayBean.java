package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** Relays from an ordinary queue, many messages at once. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = RelayBean.QUEUE),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class RelayBean extends Relay implements MessageListener {
    public static final String QUEUE = "to-relay";
}
