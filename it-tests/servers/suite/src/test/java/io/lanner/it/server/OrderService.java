package io.lanner.it.server;

import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** A client of the example's HTTP resource. */
public final class OrderService {
    public static final Path WAR = AppServer.ROOT.resolve("examples/orders/target/orders.war");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI orders;

    public OrderService(int httpPort) {
        orders = URI.create("http://127.0.0.1:" + httpPort + "/orders/api/orders");
    }

    /** Returns the HTTP status. */
    public int place(String item) throws IOException, InterruptedException {
        HttpRequest.Builder post = HttpRequest.newBuilder(orders)
                .header("Content-Type", "text/plain;charset=UTF-8")
                .POST(HttpRequest.BodyPublishers.ofString(item));
        return send(post).statusCode();
    }

    /** Waits until the database holds this many orders, and returns their items. */
    public List<String> awaitBooked(int count) {
        return await().atMost(AppServer.PATIENCE)
                .until(
                        () -> send(HttpRequest.newBuilder(orders))
                                .body()
                                .lines()
                                .toList(),
                        items -> items.size() >= count);
    }

    /** Waits until the example's queue in a running server's data directory is empty, and returns how many it gave out. */
    public static long awaitEmptyQueue(Path data) {
        try (QueueManager manager = Lanner.connect("local:" + data)) {
            return await().atMost(AppServer.PATIENCE)
                    .until(() -> manager.refresh("orders"), queue -> queue.messages() == 0)
                    .departures()
                    .received();
        }
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return http.send(request.timeout(AppServer.PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
    }
}
