package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** For an EAR that holds the RAR: prints what it receives, which {@link StartupSender} sends. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/embedded", resourceAdapter = "#lanner")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "parked"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "shop#lanner")
        })
public class SelfSendingBean implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            System.out.println("The bean in the EAR received: " + message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
