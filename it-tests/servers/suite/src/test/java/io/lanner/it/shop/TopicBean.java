package io.lanner.it.shop;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.MessageListener;

/** Reads a topic that it defines itself. */
@JMSDestinationDefinition(name = "java:global/jms/news", interfaceName = "jakarta.jms.Topic", destinationName = "news")
@MessageDriven(
        messageListenerInterface = MessageListener.class,
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:global/jms/news"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic")
        })
public class TopicBean extends Arrivals {}
