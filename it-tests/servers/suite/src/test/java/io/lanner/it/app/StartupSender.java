package io.lanner.it.app;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;

/** Sends one message in a transaction as its application starts. */
@Singleton
@Startup
public class StartupSender {
    @Resource(lookup = "java:app/jms/embedded")
    private ConnectionFactory factory;

    @PostConstruct
    void send() {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("parked"), "sent at startup");
        }
    }
}
