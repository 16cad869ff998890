package io.lanner.it.others;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import jakarta.ejb.embeddable.EJBContainer;
import jakarta.ws.rs.core.Response;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** Deploys the example in embedded OpenEJB. That has no web server, so this passes requests on to the example's resource. */
public final class OpenEjbHost {
    static final String READY = "The example is ready.";

    private OpenEjbHost() {}

    @SuppressWarnings("BanJNDI") // The name is a constant.
    public static void main(String[] args) throws Exception {
        EJBContainer container = EJBContainer.createEJBContainer(Map.of(EJBContainer.MODULES, new File("orders.jar")));
        Object resource = container.getContext().lookup("java:global/orders/OrderResource");
        HttpServer http = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])), 0);
        http.createContext("/orders/api/orders", exchange -> {
            try (exchange) {
                answer(exchange, resource);
            } catch (ReflectiveOperationException e) {
                System.getLogger("host").log(System.Logger.Level.ERROR, "The example failed.", e);
            }
        });
        http.start();
        System.out.println(READY);
    }

    private static void answer(HttpExchange exchange, Object resource)
            throws IOException, ReflectiveOperationException {
        if (exchange.getRequestMethod().equals("POST")) {
            String items = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            Response response = (Response)
                    resource.getClass().getMethod("place", String.class).invoke(resource, items);
            exchange.sendResponseHeaders(response.getStatus(), -1);
        } else {
            String booked = (String) resource.getClass().getMethod("booked").invoke(resource);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(booked.getBytes(UTF_8));
        }
    }
}
