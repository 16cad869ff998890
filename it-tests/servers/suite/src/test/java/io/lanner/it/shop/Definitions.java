package io.lanner.it.shop;

import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;

/** Plain definitions, as an application has them that was written for the server's own broker. */
@JMSDestinationDefinition(
        name = "java:global/jms/stock",
        interfaceName = "jakarta.jms.Queue",
        destinationName = "stock",
        properties = "durable=true")
@JMSDestinationDefinition(name = "java:app/jms/parked", interfaceName = "jakarta.jms.Queue", destinationName = "parked")
@JMSDestinationDefinition(name = "java:app/jms/unnamed", interfaceName = "jakarta.jms.Queue")
@JMSDestinationDefinition(name = "java:module/jms/unnamed", interfaceName = "jakarta.jms.Queue")
@JMSConnectionFactoryDefinition(name = "java:app/jms/factory", properties = "connectors=in-vm")
@JMSConnectionFactoryDefinition(name = "java:app/jms/identified", clientId = "till", properties = "connectors=in-vm")
@JMSConnectionFactoryDefinition(name = "java:app/jms/outside", transactional = false, properties = "connectors=in-vm")
@WebListener
public class Definitions implements ServletContextListener {}
