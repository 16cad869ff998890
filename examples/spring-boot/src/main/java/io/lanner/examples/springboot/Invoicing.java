package io.lanner.examples.springboot;

import org.springframework.jms.annotation.JmsListener;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.stereotype.Component;

/** Boot gives a listener a transacted session, so taking an order and sending its invoice both happen, or neither. */
@Component
class Invoicing {
    @JmsListener(destination = "orders")
    @SendTo("invoices")
    String invoice(String item) {
        if (item.isBlank()) {
            throw new IllegalArgumentException("An order must name an item.");
        }
        return "Invoice for " + item;
    }
}
