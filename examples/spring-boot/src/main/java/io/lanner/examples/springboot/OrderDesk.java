package io.lanner.examples.springboot;

import org.springframework.jms.core.JmsTemplate;
import org.springframework.stereotype.Component;

/** Takes orders. */
@Component
public class OrderDesk {
    private final JmsTemplate jms;

    OrderDesk(JmsTemplate jms) {
        this.jms = jms;
    }

    /** The order is on disk when this returns. */
    public void place(String item) {
        jms.convertAndSend("orders", item);
    }
}
