package io.lanner.it.shop.payara;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Reads a broker that is not the domain's. It is only ever refused, so nothing connects there. */
@MessageDriven(
        mappedName = "jms/mapped",
        activationConfig = @ActivationConfigProperty(propertyName = "addressList", propertyValue = "mq://localhost:1/"))
public class RemoteBean implements MessageListener {
    @Override
    public void onMessage(Message message) {}
}
