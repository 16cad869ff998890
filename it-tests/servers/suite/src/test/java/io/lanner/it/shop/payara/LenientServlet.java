package io.lanner.it.shop.payara;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.annotation.Resource;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.CompletableFuture;

/** Sends in a transacted session that it never commits, and answers with what a consumer's listener then hears. */
@WebServlet("/lenient")
public class LenientServlet extends HttpServlet {
    @Resource
    private ConnectionFactory factory;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            try (Connection connection = factory.createConnection()) {
                Session session = connection.createSession(true, 0);
                session.createProducer(session.createQueue("lenient")).send(session.createTextMessage("heard"));
            }
            try (Connection connection = factory.createConnection()) {
                Session session = connection.createSession();
                CompletableFuture<Message> heard = new CompletableFuture<>();
                session.createConsumer(session.createQueue("lenient")).setMessageListener(heard::complete);
                connection.start();
                response.getWriter().print(heard.get(30, SECONDS).getBody(String.class));
            }
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }
}
