package io.lanner.it.shop.payara;

import jakarta.jms.JMSConnectionFactoryDefinition;

/** Defines a factory for a broker that is not the domain's. It is never deployed. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/remote", properties = "addressList=localhost:1")
public class RemoteFactory {}
