package io.lanner.it.shop;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Makes a dead letter of every message. */
@JMSDestinationDefinition(
        name = "java:app/jms/failing",
        interfaceName = "jakarta.jms.Queue",
        destinationName = "failing.parcels")
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/failing"))
public class FailingBean implements MessageListener {
    @Resource
    private MessageDrivenContext context;

    @Override
    public void onMessage(Message message) {
        context.setRollbackOnly();
    }
}
