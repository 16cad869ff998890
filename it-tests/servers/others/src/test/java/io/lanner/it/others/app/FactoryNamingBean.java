package io.lanner.it.others.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** Names only the factory, for a server that refuses the activation property {@code resourceAdapter}. */
@MessageDriven(
        activationConfig = {@ActivationConfigProperty(propertyName = "destination", propertyValue = OrderRelay.QUEUE)})
public class FactoryNamingBean extends OrderRelay implements MessageListener {}
