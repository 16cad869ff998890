package io.lanner.it.shop;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.MessageListener;

/** Has a durable subscription. */
@JMSDestinationDefinition(
        name = "java:app/jms/minutes",
        interfaceName = "jakarta.jms.Topic",
        destinationName = "minutes")
@MessageDriven(
        messageListenerInterface = MessageListener.class,
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/minutes"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "archive"),
            @ActivationConfigProperty(propertyName = "clientId", propertyValue = "office")
        })
public class ArchiveBean extends Arrivals {}
