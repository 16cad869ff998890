package io.lanner.jms.session;

import io.lanner.jms.message.Errors;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows a queue's waiting messages in order. It takes no snapshot and holds nothing, so it costs the queue nothing. */
final class LannerBrowser implements QueueBrowser {
    private final LannerSession session;
    private final Queue queue;
    private final Address address;
    private final String selector;
    private volatile boolean closed;

    LannerBrowser(LannerSession session, Queue queue, String selector) throws JMSException {
        this.session = session;
        this.queue = queue;
        this.address = session.resolve(queue);
        this.selector = selector;
        // Finds no message, but fails if there is no such queue.
        after(Long.MAX_VALUE - 1);
    }

    @Override
    public Queue getQueue() throws JMSException {
        checkOpen();
        return queue;
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        checkOpen();
        return selector.isEmpty() ? null : selector;
    }

    @Override
    public Enumeration<Message> getEnumeration() throws JMSException {
        checkOpen();
        return new Messages();
    }

    @Override
    public void close() {
        closed = true;
    }

    private Optional<Received> after(long lookupId) throws JMSException {
        checkOpen();
        return session.calls().await(session.managerSession().browse(address, selector, lookupId));
    }

    private void checkOpen() throws JMSException {
        session.checkOpen();
        if (closed) {
            throw Errors.closed("browser");
        }
    }

    @SuppressWarnings("JdkObsolete") // QueueBrowser asks for an Enumeration.
    private final class Messages implements Enumeration<Message> {
        private long lookupId;
        private Optional<Received> next = Optional.empty();

        @Override
        public boolean hasMoreElements() {
            if (next.isEmpty() && !closed) {
                next = Errors.unchecked(() -> after(lookupId));
            }
            return next.isPresent();
        }

        @Override
        public Message nextElement() {
            if (!hasMoreElements()) {
                throw new NoSuchElementException("The queue has no more messages.");
            }
            Received received = next.orElseThrow();
            next = Optional.empty();
            lookupId = received.lookupId();
            return session.decode(received);
        }
    }
}
