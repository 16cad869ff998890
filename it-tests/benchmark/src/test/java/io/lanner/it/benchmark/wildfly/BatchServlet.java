package io.lanner.it.benchmark.wildfly;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.lanner.it.benchmark.load.Payload;
import jakarta.annotation.Resource;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Sends a batch, and answers with the nanoseconds from its first send until the second bean has had it all. */
@WebServlet(value = "/batch", loadOnStartup = 1)
public class BatchServlet extends HttpServlet {
    private static final int PER_COMMIT = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration FOR_DUPLICATES = Duration.ofMillis(300);
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    @Resource(name = "factory")
    private ConnectionFactory factory;

    @Resource
    private UserTransaction transaction;

    /** Ends a server whose benchmark was killed before it could. */
    @Override
    public void init() {
        CompletableFuture.delayedExecutor(LIFETIME.toSeconds(), SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            response.getWriter().print(time(Integer.parseInt(request.getParameter("messages"))));
        } catch (Exception e) {
            log("The batch failed", e);
            response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
            response.getWriter().print(e);
        }
    }

    private long time(int messages) throws Exception {
        Queue first = queue(Batch.FIRST);
        Batch batch = Batch.begin(factory, queue(Batch.SECOND), messages);
        long startNs = System.nanoTime();
        for (int from = 0; from < messages; from += PER_COMMIT) {
            transaction.begin();
            send(first, batch.sequence(), from, Math.min(from + PER_COMMIT, messages));
            transaction.commit();
        }
        batch.awaitAll(PATIENCE);
        long tookNs = System.nanoTime() - startNs;
        Thread.sleep(FOR_DUPLICATES.toMillis());
        batch.requireNoStrays();
        return tookNs;
    }

    private Queue queue(String name) {
        try (JMSContext context = factory.createContext()) {
            return context.createQueue(name);
        }
    }

    private void send(Queue queue, int sequence, int from, int to) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            MessageProducer producer = session.createProducer(queue);
            Payload payload = new Payload();
            for (int number = from; number < to; number++) {
                producer.send(payload.write(session, sequence, number, 0));
            }
        }
    }
}
