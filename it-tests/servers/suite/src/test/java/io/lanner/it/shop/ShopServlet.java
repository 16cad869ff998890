package io.lanner.it.shop;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/**
 * Names no provider, and uses whichever factory and destination a request names. The factory is a JNDI name, or one of the
 * ways in {@link #send}.
 */
@WebServlet("/*")
public class ShopServlet extends HttpServlet {
    private static final long PATIENCE_MS = 60_000;
    private static final String LAST = "committed";

    @Resource
    private ConnectionFactory bare;

    @Resource
    private UserTransaction transaction;

    @Inject
    private JMSContext injected;

    @Inject
    @JMSConnectionFactory("java:app/jms/factory")
    private JMSContext qualified;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String factory = request.getParameter("factory");
        String to = request.getParameter("to");
        String detail = request.getParameter("detail");
        try {
            response.getWriter()
                    .print(
                            switch (request.getPathInfo()) {
                                case "/transactions" -> rollBackAndCommit(factory, destination(to));
                                case "/bean" -> sendToBean(destination(to));
                                case "/identity" -> identity(factory);
                                case "/send" -> send(factory, destination(to), detail);
                                case "/receive" -> receive(destination(to), Integer.parseInt(detail));
                                case "/crash" -> crash(factory, destination(to), detail);
                                default -> throw new IllegalArgumentException(request.getPathInfo());
                            });
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    /** Returns what arrives of two sends, of which the first is in a transaction that rolls back. */
    private String rollBackAndCommit(String factory, Destination queue) throws Exception {
        transaction.begin();
        send(factory, queue, "rolled back");
        transaction.rollback();
        transaction.begin();
        send(factory, queue, LAST);
        transaction.commit();

        List<String> arrived = new ArrayList<>();
        try (JMSContext jms = bare.createContext();
                JMSConsumer consumer = jms.createConsumer(queue)) {
            while (!arrived.contains(LAST)) {
                Message message = consumer.receive(PATIENCE_MS);
                arrived.add(message.getBody(String.class));
            }
        }
        return String.join(", ", arrived);
    }

    private String sendToBean(Destination destination) {
        Parcel parcel = new Parcel(UUID.randomUUID().toString());
        injected.createProducer().send(destination, parcel);
        return Arrivals.await(parcel);
    }

    private String identity(String factory) throws NamingException, JMSException {
        try (Connection connection = ((ConnectionFactory) lookUp(factory)).createConnection()) {
            return connection.getMetaData().getJMSProviderName() + " " + connection.getClientID();
        }
    }

    private String receive(Destination queue, int count) {
        List<String> arrived = new ArrayList<>();
        try (JMSContext jms = bare.createContext();
                JMSConsumer consumer = jms.createConsumer(queue)) {
            while (arrived.size() < count) {
                arrived.add(consumer.receiveBody(String.class, PATIENCE_MS));
            }
        }
        return String.join(", ", arrived);
    }

    private String crash(String factory, Destination queue, String transactionManager) throws Exception {
        transaction.begin();
        ((TransactionManager) lookUp(transactionManager)).getTransaction().enlistResource(new Halting());
        send(factory, queue, "decided");
        transaction.commit();
        return "survived";
    }

    private String send(String factory, Destination to, String text) throws NamingException, JMSException {
        String name = factory.substring(factory.indexOf(' ') + 1);
        switch (factory.replaceFirst(" .*", "")) {
            case "injected" -> injected.createProducer().send(to, text);
            case "qualified" -> qualified.createProducer().send(to, text);
            case "xa-session" -> {
                try (XAConnection connection = ((XAConnectionFactory) lookUp(name)).createXAConnection();
                        XASession session = connection.createXASession()) {
                    session.createProducer(to).send(session.createTextMessage(text));
                }
            }
            case "xa-context" -> {
                try (XAJMSContext jms = ((XAConnectionFactory) lookUp(name)).createXAContext()) {
                    jms.createProducer().send(to, text);
                }
            }
            default -> {
                try (JMSContext jms =
                        (factory.equals("bare") ? bare : (ConnectionFactory) lookUp(name)).createContext()) {
                    jms.createProducer().send(to, text);
                }
            }
        }
        return text;
    }

    /** Takes a JNDI name, or "named" and a queue's own. */
    private Destination destination(String name) throws NamingException {
        return name.startsWith("named ")
                ? injected.createQueue(name.substring("named ".length()))
                : (Destination) lookUp(name);
    }

    @SuppressWarnings("BanJNDI") // The names come from the test.
    private static Object lookUp(String name) throws NamingException {
        return InitialContext.doLookup(name);
    }
}
