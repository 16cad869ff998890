package io.lanner.it.others.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** Names the adapter too, as the manual shows for WildFly and Payara. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = OrderRelay.QUEUE),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class NamingBean extends OrderRelay implements MessageListener {}
