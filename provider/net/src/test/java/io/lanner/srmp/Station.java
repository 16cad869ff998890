package io.lanner.srmp;

import static java.util.Objects.requireNonNull;

import io.lanner.Lanner;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueManager;
import io.lanner.api.ReceivedMessage;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.net.testing.LoopbackProxy;
import io.lanner.srmp.format.PostContent;
import io.lanner.testing.Queues;
import io.lanner.testing.StoreFiles;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An embedded queue manager that listens for SRMP, behind a proxy whose port outlasts a restart. */
final class Station implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Pattern LISTENING = Pattern.compile("for SRMP on [\\d.]+:(\\d+)");

    final LoopbackProxy proxy = new LoopbackProxy(1);

    QueueManager manager;
    JMSContext jms;

    private Path data;
    private List<String> settings = List.of();
    private LannerConnectionFactory factory;

    Station(Path data) throws IOException {
        this.data = data;
        proxy.refuse();
    }

    String url() {
        return "http://127.0.0.1:" + proxy.port();
    }

    /** A setting replaces the usual one of its name. */
    void start(String... more) throws IOException {
        stop();
        settings = List.of(more);
        Map<String, String> lines = new LinkedHashMap<>();
        Stream.concat(Stream.of("srmp=127.0.0.1:0", "srmp.url=" + url()), settings.stream())
                .forEach(line -> lines.put(line.split("=", 2)[0], line));
        lines.values().removeIf(line -> line.endsWith("="));
        Files.write(Files.createDirectories(data).resolve("lanner.properties"), lines.values());
        Logger log = Logger.getLogger("io.lanner.embedded");
        log.addHandler(portFinder);
        try {
            manager = Lanner.connect("embedded:" + data);
        } finally {
            log.removeHandler(portFinder);
        }
        factory = new LannerConnectionFactory("embedded:" + data);
        jms = factory.createContext();
    }

    /** Starts it again from what a kill at this moment would leave. */
    void killAndRestart() throws IOException {
        Path left = Files.createTempDirectory(data.getParent(), "killed");
        StoreFiles.killedCopy(data.resolve("store"), left.resolve("store"));
        stop();
        data = left;
        start(settings.toArray(String[]::new));
    }

    JMSContext transacted() {
        return factory.createContext(JMSContext.SESSION_TRANSACTED);
    }

    int post(Letter letter) throws IOException, InterruptedException {
        return post(letter.content()).statusCode();
    }

    HttpResponse<String> post(PostContent content, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + "/msmq/private$/any"))
                .header("Content-Type", content.type())
                .POST(HttpRequest.BodyPublishers.ofByteArray(content.bytes()));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    Message receive(String queue) {
        try (JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue))) {
            return requireNonNull(consumer.receive(60_000), "Nothing came to " + queue);
        }
    }

    /** Takes all that a queue has now. */
    List<ReceivedMessage> drain(String queue) {
        return Queues.drain(manager, queue);
    }

    List<String> texts(String queue) {
        return drain(queue).stream().map(ReceivedMessage::text).toList();
    }

    long waiting() {
        return manager.outgoing().stream().mapToLong(OutgoingInfo::messages).sum();
    }

    @Override
    public void close() throws IOException {
        try (proxy) {
            stop();
        }
    }

    private void stop() {
        proxy.refuse();
        if (factory != null) {
            factory.close();
            manager.close();
            factory = null;
        }
    }

    private final StreamHandler portFinder = new StreamHandler() {
        @Override
        public synchronized void publish(LogRecord line) {
            Matcher listening = LISTENING.matcher(line.getMessage());
            if (listening.find()) {
                proxy.pointAt(Integer.parseInt(listening.group(1)));
            }
        }
    };
}
