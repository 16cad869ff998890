package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.MessageListener;

/** Receives the acknowledgments for a queue that its own annotation gives a quota. */
@JMSDestinationDefinition(
        name = AdminQueueBean.SMALL_QUEUE,
        resourceAdapter = "lanner",
        interfaceName = "jakarta.jms.Queue",
        className = "io.lanner.ra.AdministeredQueue",
        properties = {"name=small", "quota=2"})
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "admin"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class AdminQueueBean extends RecordingListener implements MessageListener {
    public static final String SMALL_QUEUE = "java:app/jms/small";

    public AdminQueueBean() {
        super("admin");
    }
}
