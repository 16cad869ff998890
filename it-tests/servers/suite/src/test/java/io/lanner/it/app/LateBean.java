package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Reads a queue that another application defines. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner"),
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = LateBean.NAME)
        })
public class LateBean implements MessageListener {
    public static final String NAME = "java:global/jms/late";

    @Override
    public void onMessage(Message message) {}
}
