package io.lanner.it.shop.payara;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;

/** Sends more messages in one transaction than its pool has connections. Its definitions name OpenMQ. */
@JMSConnectionFactoryDefinition(
        name = "java:app/jms/small",
        resourceAdapter = "jmsra",
        minPoolSize = 1,
        maxPoolSize = 4)
@JMSDestinationDefinition(
        name = "java:module/jms/defined",
        interfaceName = "jakarta.jms.Queue",
        className = "com.sun.messaging.Queue",
        resourceAdapter = "jmsra",
        destinationName = "Defined")
@WebServlet("/bulk")
public class BulkServlet extends HttpServlet {
    public static final int MESSAGES = 10;

    @Resource(lookup = "java:app/jms/small")
    private ConnectionFactory small;

    @Resource
    private UserTransaction transaction;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            transaction.begin();
            try (JMSContext jms = small.createContext()) {
                for (int i = 0; i < MESSAGES; i++) {
                    jms.createProducer().send(jms.createQueue("bulk"), Integer.toString(i));
                }
            }
            transaction.commit();
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }
}
