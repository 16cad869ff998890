package io.lanner.it.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;
import jakarta.resource.AdministeredObjectDefinition;

/** Receives from a queue that is an administered object, by its JNDI name. */
@AdministeredObjectDefinition(
        name = AdministeredBean.JNDI_NAME,
        resourceAdapter = "lanner",
        interfaceName = "jakarta.jms.Queue",
        className = "io.lanner.ra.AdministeredQueue",
        properties = "name=invoices")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = AdministeredBean.JNDI_NAME),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class AdministeredBean extends RecordingListener implements MessageListener {
    public static final String JNDI_NAME = "java:app/jms/invoices";

    public AdministeredBean() {
        super("invoices");
    }
}
