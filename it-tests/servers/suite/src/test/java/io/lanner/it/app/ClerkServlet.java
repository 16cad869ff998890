package io.lanner.it.app;

import io.lanner.it.server.ManagerProcess;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import javax.naming.NamingException;

/** Sends to a queue in a transaction, signed on in one of three ways, and answers "sent" or with the failure. */
@JMSConnectionFactoryDefinition(
        name = ClerkServlet.FACTORY,
        resourceAdapter = "lanner",
        user = ClerkServlet.USER,
        password = ManagerProcess.PASSWORD)
@WebServlet("/send")
public class ClerkServlet extends HttpServlet {
    public static final String USER = "clerk";
    static final String FACTORY = "java:app/jms/clerks";

    @Inject
    private Sender sender;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            sender.commit(() -> {
                try (JMSContext jms = signOn(request.getParameter("as"))) {
                    jms.createProducer()
                            .send(jms.createQueue(request.getParameter("queue")), request.getParameter("as"));
                }
            });
            response.getWriter().print("sent");
        } catch (Exception e) {
            response.getWriter().print(e);
        }
    }

    private static JMSContext signOn(String how) throws NamingException {
        return switch (how) {
            case "url" -> Sender.factory().createContext();
            case "argument" -> Sender.factory().createContext(USER, ManagerProcess.PASSWORD);
            case "definition" -> Sender.lookUp(FACTORY, ConnectionFactory.class).createContext();
            default -> throw new IllegalArgumentException(how);
        };
    }
}
