package shop;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Grant;
import io.lanner.api.Message;
import io.lanner.api.QueueManager;
import io.lanner.api.Right;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import java.util.List;

/** Stores a message on disk, and receives it through the listener whose address is given. */
public final class Shop {
    private Shop() {}

    public static void main(String[] args) {
        try (QueueManager manager = Lanner.connect("embedded:data?autoCreate=true")) {
            manager.open("orders", Access.SEND).send(Message.of("a hood"));
            manager.addUser("shop", "a-test-password", List.of(new Grant(Right.RECEIVE, "orders")));

            try (var factory = new LannerConnectionFactory("lanner://" + args[0]);
                    JMSContext jms = factory.createContext("shop", "a-test-password")) {
                String order = jms.createConsumer(jms.createQueue("orders")).receiveBody(String.class, 30_000);
                System.out.println(Lanner.class.getModule().getName() + " delivered " + order);
            }
        }
    }
}
