package io.lanner.it.app;

import jakarta.inject.Inject;
import jakarta.jms.DeliveryMode;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;

/** Sends to a queue that no bean reads, and answers with all that it can receive from there, a line for each. */
@WebServlet({"/send-one-of-each", "/send-and-drain", "/drain"})
public class ParkingServlet extends HttpServlet {
    private static final String QUEUE = "parked";

    @Inject
    private Sender sender;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            if (request.getServletPath().equals("/send-one-of-each")) {
                sendOneOfEach();
                return;
            }
            if (request.getServletPath().equals("/send-and-drain")) {
                sender.send(QUEUE, "received already");
            }
            sender.drain(QUEUE).forEach(response.getWriter()::println);
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private void sendOneOfEach() throws Exception {
        sender.send(QUEUE, "recoverable");
        sender.send(QUEUE, "express", DeliveryMode.NON_PERSISTENT, Map.of());
        sender.commit(() -> sender.send(QUEUE, "transactional", DeliveryMode.NON_PERSISTENT, Map.of()));
        sender.rollBack(() -> sender.send(QUEUE, "rolled back"));
    }
}
