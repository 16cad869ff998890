package io.lanner.it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lanner.it.server.AppServer;
import io.lanner.it.server.OnSharedServer;
import io.lanner.it.server.OrderService;
import io.lanner.it.server.SharedServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The built example, deployed as an operator would deploy it. */
@OnSharedServer
class OrderExampleIT {
    @Test
    void ordersAreBookedInTheServersDatabase() throws Exception {
        AppServer server = SharedServer.server();
        server.deploy(OrderService.WAR);
        try {
            OrderService orders = new OrderService(server.httpPort());

            assertEquals(400, orders.place(" "));
            assertEquals(202, orders.place("bells"));
            assertEquals(202, orders.place("a hood'); DROP TABLE booked_order; --"));

            assertEquals(List.of("a hood'); DROP TABLE booked_order; --", "bells"), orders.awaitBooked(2));
        } finally {
            server.undeploy(OrderService.WAR);
        }
    }
}
