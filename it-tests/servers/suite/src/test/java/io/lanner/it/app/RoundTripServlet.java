package io.lanner.it.app;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** Sends in and outside a transaction, and answers once {@link ResultBean} has received both messages. */
@WebServlet("/round-trip")
public class RoundTripServlet extends HttpServlet {
    @Inject
    private Sender sender;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            sender.commit(() -> sender.send("results", "in a transaction"));
            sender.flushResults();
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }
}
