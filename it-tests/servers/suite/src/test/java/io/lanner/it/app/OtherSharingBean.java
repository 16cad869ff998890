package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

/** Shares a subscription with {@link SharingBean}, and spells its client id as Artemis does. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "prices"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "Topic"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "workers"),
            @ActivationConfigProperty(propertyName = "clientID", propertyValue = "shop"),
            @ActivationConfigProperty(propertyName = "messageSelector", propertyValue = "audience = 'shared'"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class OtherSharingBean extends RecordingListener implements MessageListener {
    public OtherSharingBean() {
        super("other sharing");
    }
}
