package io.lanner.it.benchmark.wildfly;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Sends each message on, in the transaction that receives it. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = Batch.FIRST),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "useJNDI", propertyValue = "false")
        })
public class RelayingBean implements MessageListener {
    @Override
    public void onMessage(Message message) {
        Batch.current().relay(message);
    }
}
