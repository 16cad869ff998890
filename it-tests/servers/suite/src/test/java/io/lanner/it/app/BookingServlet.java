package io.lanner.it.app;

import io.lanner.it.xa.Step;
import jakarta.inject.Inject;
import jakarta.jms.DeliveryMode;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** Gives {@link BookingBean} an order for each step, or takes the invoices that it has sent. */
@WebServlet({"/order", "/invoices"})
public class BookingServlet extends HttpServlet {
    @Inject
    private Sender sender;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getServletPath().equals("/order")) {
            orderEachStep(request.getParameter(BookingBean.MARKS));
        } else {
            sender.drain(BookingBean.INVOICES).forEach(response.getWriter()::println);
        }
    }

    private void orderEachStep(String marks) {
        for (Step step : Step.values()) {
            sender.send(BookingBean.ORDERS, step.name(), DeliveryMode.PERSISTENT, Map.of(BookingBean.MARKS, marks));
        }
    }
}
