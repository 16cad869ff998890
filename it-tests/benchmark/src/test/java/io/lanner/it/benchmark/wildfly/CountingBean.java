package io.lanner.it.benchmark.wildfly;

import io.lanner.it.benchmark.load.Payload;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Checks and counts each message. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = Batch.SECOND),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "useJNDI", propertyValue = "false")
        })
public class CountingBean implements MessageListener {
    private final Payload payload = new Payload();

    @Override
    public void onMessage(Message message) {
        Batch.current().arrive(message, payload);
    }
}
