package io.lanner.it.shop.payara;

import io.lanner.it.shop.Arrivals;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

@MessageDriven(
        messageListenerInterface = MessageListener.class,
        mappedName = "jms/mapped",
        activationConfig = @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "jmsra"))
public class MappedBean extends Arrivals {}
