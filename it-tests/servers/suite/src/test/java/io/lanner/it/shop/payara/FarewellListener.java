package io.lanner.it.shop.payara;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;

/** Sends a message as its application stops, which is after install's first check. */
@WebListener
public class FarewellListener implements ServletContextListener {
    @Resource
    private ConnectionFactory factory;

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("farewells"), "late");
        }
    }
}
