package io.lanner.it.app;

import io.lanner.it.server.ManagerProcess;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.MessageListener;

/** Relays from a transactional queue that it defines. It receives as a user of its own, so it commits in two phases. */
@JMSDestinationDefinition(
        name = "java:app/jms/ledger",
        resourceAdapter = "lanner",
        interfaceName = "jakarta.jms.Queue",
        className = "io.lanner.ra.AdministeredQueue",
        properties = {"name=" + LedgerBean.QUEUE, "kind=transactional"})
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/ledger"),
            @ActivationConfigProperty(propertyName = "user", propertyValue = ClerkServlet.USER),
            @ActivationConfigProperty(propertyName = "password", propertyValue = ManagerProcess.PASSWORD),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class LedgerBean extends Relay implements MessageListener {
    public static final String QUEUE = "ledger";
}
