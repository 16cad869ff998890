package io.lanner.it.app;

import jakarta.jms.JMSContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import javax.naming.NamingException;

/** Publishes a text to the topic of prices, and says which of this application's beans were given one. */
@WebServlet({"/publish", "/next", "/unread"})
public class PricesServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String text = request.getParameter("text");
        try {
            switch (request.getServletPath()) {
                case "/publish" -> publish(request.getParameter("audience"), text);
                case "/next" -> {
                    Sightings.Sighting sighting = Sightings.next(text);
                    response.getWriter().print(sighting.queue() + ", delivery " + sighting.deliveryCount());
                }
                default -> response.getWriter().print(Sightings.unread(text));
            }
        } catch (InterruptedException | NamingException e) {
            throw new ServletException(e);
        }
    }

    private static void publish(String audience, String text) throws NamingException {
        try (JMSContext jms = Sender.factory().createContext()) {
            jms.createProducer().setProperty("audience", audience).send(jms.createTopic("prices"), text);
        }
    }
}
