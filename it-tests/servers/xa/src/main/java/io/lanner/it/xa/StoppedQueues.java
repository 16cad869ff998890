package io.lanner.it.xa;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.QueueBrowser;
import jakarta.jms.XAJMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** A data directory whose owner is not running, opened to see what the owner left. */
public final class StoppedQueues implements AutoCloseable {
    private final LannerConnectionFactory factory;

    public StoppedQueues(Path directory) {
        factory = new LannerConnectionFactory("embedded:" + directory + "?autoCreate=true");
    }

    /** Opens a copy, so that the owner's next start still finds the directory as the crash left it. */
    public static StoppedQueues copyOf(Path directory, Path scratch) throws IOException {
        Path copy = scratch.resolve("copy");
        try (Stream<Path> files = Files.walk(directory)) {
            // A kill leaves the socket, which is neither.
            for (Path file : files.filter(each -> Files.isDirectory(each) || Files.isRegularFile(each))
                    .toList()) {
                Files.copy(file, copy.resolve(directory.relativize(file)));
            }
        }
        return new StoppedQueues(copy);
    }

    public void send(String queue, List<String> texts) {
        try (JMSContext jms = factory.createContext()) {
            texts.forEach(text -> jms.createProducer().send(jms.createQueue(queue), text));
        }
    }

    /** Returns the messages that could be received, and leaves them there. */
    public List<String> browse(String queue) throws JMSException {
        try (JMSContext jms = factory.createContext();
                QueueBrowser browser = jms.createBrowser(jms.createQueue(queue))) {
            List<String> texts = new ArrayList<>();
            Enumeration<?> messages = browser.getEnumeration();
            while (messages.hasMoreElements()) {
                texts.add(((Message) messages.nextElement()).getBody(String.class));
            }
            return texts;
        }
    }

    /** Counts the prepared branches. */
    public int inDoubt() throws XAException {
        try (XAJMSContext jms = factory.createXAContext()) {
            return jms.getXAResource().recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN).length;
        }
    }

    @Override
    public void close() {
        factory.close();
    }
}
