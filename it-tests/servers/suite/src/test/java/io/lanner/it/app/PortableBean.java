package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Names no provider. Answers each question through the server's default factory. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "questions"))
public class PortableBean implements MessageListener {
    @Inject
    private JMSContext jms;

    @Override
    public void onMessage(Message question) {
        try {
            jms.createProducer()
                    .send(question.getJMSReplyTo(), jms.getMetaData().getJMSProviderName());
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
