package io.lanner.it.app;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Names no provider. Asks {@link PortableBean} which one it has, through the server's default factory. */
@WebServlet("/provider")
public class PortableServlet extends HttpServlet {
    private static final long PATIENCE_MS = 30_000;

    @Resource
    private ConnectionFactory factory;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (JMSContext jms = factory.createContext()) {
            Queue answers = jms.createTemporaryQueue();
            jms.createProducer().setJMSReplyTo(answers).send(jms.createQueue("questions"), "Who delivers this?");
            response.getWriter().print(jms.createConsumer(answers).receiveBody(String.class, PATIENCE_MS));
        }
    }
}
