package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.MessageListener;

/** Receives from a topic and through a factory that its own annotations define. */
@JMSConnectionFactoryDefinition(name = DefinedBean.FACTORY, resourceAdapter = "lanner")
@JMSConnectionFactoryDefinition(
        name = DefinedBean.QUEUE_FACTORY,
        resourceAdapter = "lanner",
        interfaceName = "jakarta.jms.QueueConnectionFactory",
        clientId = "reader")
@JMSDestinationDefinition(
        name = DefinedBean.TOPIC,
        resourceAdapter = "lanner",
        interfaceName = "jakarta.jms.Topic",
        className = "io.lanner.ra.AdministeredTopic",
        properties = "name=news")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = DefinedBean.TOPIC),
            @ActivationConfigProperty(
                    propertyName = "connectionFactoryLookup",
                    propertyValue = "lanner/ConnectionFactory"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "1"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class DefinedBean extends RecordingListener implements MessageListener {
    public static final String FACTORY = "java:app/jms/factory";
    public static final String QUEUE_FACTORY = "java:app/jms/queueFactory";
    public static final String TOPIC = "java:app/jms/news";

    public DefinedBean() {
        super("news");
    }
}
