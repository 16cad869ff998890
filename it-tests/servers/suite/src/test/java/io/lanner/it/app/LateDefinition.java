package io.lanner.it.app;

import jakarta.ejb.Stateless;
import jakarta.jms.JMSDestinationDefinition;

/** Defines the queue that {@link LateBean} reads. */
@Stateless
@JMSDestinationDefinition(
        name = LateBean.NAME,
        resourceAdapter = "lanner",
        interfaceName = "jakarta.jms.Queue",
        className = "io.lanner.ra.AdministeredQueue",
        properties = "name=late")
public class LateDefinition {}
