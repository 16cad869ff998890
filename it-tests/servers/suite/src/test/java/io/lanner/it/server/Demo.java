package io.lanner.it.server;

import java.util.List;

/** Runs the order example on a stock server, and stops it again. */
public final class Demo {
    private static final List<String> ITEMS = List.of("a falconry glove", "two bells", "a leather hood");

    private Demo() {}

    public static void main(String[] args) throws Exception {
        try (AppServer server = AppServer.create()) {
            System.out.println("Running lanner.jar install --default");
            server.install("--default").lines().forEach(line -> System.out.println("  " + line));
            System.out.println("Starting WildFly from " + server.home);
            server.start();
            System.out.println("Deploying orders.war");
            server.deploy(OrderService.WAR);

            OrderService orders = new OrderService(server.httpPort());
            for (String item : ITEMS) {
                System.out.println("Ordering " + item + ": HTTP " + orders.place(item));
            }
            List<String> booked = orders.awaitBooked(ITEMS.size());
            System.out.println("The server's log:");
            server.output()
                    .lines()
                    .filter(line -> line.contains("OrderBean received"))
                    .forEach(line -> System.out.println("  " + line));
            System.out.println("The database holds " + booked);
        }
        System.out.println("WildFly has stopped.");
    }
}
