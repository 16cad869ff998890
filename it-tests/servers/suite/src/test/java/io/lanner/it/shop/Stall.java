package io.lanner.it.shop;

import jakarta.jms.JMSDestinationDefinition;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;

/** A definition for a module of an EAR. */
@JMSDestinationDefinition(name = "java:global/jms/stall", interfaceName = "jakarta.jms.Queue")
@WebListener
public class Stall implements ServletContextListener {}
