package io.lanner.srmp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands for a Windows machine: a web server that keeps what is posted to it, and answers as it is told. */
final class OtherMachine implements AutoCloseable {
    /**
     * A request.
     *
     * @param content a character for each byte
     */
    record Request(String path, String type, String soapAction, String date, String content) {
        String element(String name) {
            Matcher found = Pattern.compile("(?s)<" + name + "(?: [^>]*)?>(.*?)</" + name + ">")
                    .matcher(content);
            assertThat(found.find()).as("<%s> in %s", name, content).isTrue();
            return found.group(1);
        }

        byte[] body() {
            Matcher head = Pattern.compile("Length: (\\d+)\r\nContent-Id: body@\\S+\r\n\r\n")
                    .matcher(content);
            assertThat(head.find()).isTrue();
            return content.substring(head.end(), head.end() + Integer.parseInt(head.group(1)))
                    .getBytes(ISO_8859_1);
        }
    }

    volatile ToIntFunction<Request> status = request -> 200;

    private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    OtherMachine() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                Request request = new Request(
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders().getFirst("Content-Type"),
                        exchange.getRequestHeaders().getFirst("SOAPAction"),
                        exchange.getRequestHeaders().getFirst("Date"),
                        new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
                int answer = status.applyAsInt(request);
                requests.add(request);
                exchange.sendResponseHeaders(answer, -1);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String url(String queue) {
        return url() + "/msmq/private$/" + queue;
    }

    Request next() throws InterruptedException {
        return requireNonNull(requests.poll(1, TimeUnit.MINUTES), "Nothing was posted");
    }

    Request next(Predicate<Request> wanted) throws InterruptedException {
        Request request = next();
        while (!wanted.test(request)) {
            request = next();
        }
        return request;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
