package io.lanner.it.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.it.xa.Step;
import io.lanner.it.xa.Tripwire;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.locks.LockSupport;
import javax.naming.NamingException;
import javax.sql.DataSource;

/**
 * Inserts a row and sends an invoice for each order. An order names a step, at which its first delivery leaves a mark
 * and waits to be released or killed. A later delivery finds the mark, and says so in the row and the invoice.
 */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = BookingBean.ORDERS),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class BookingBean implements MessageListener {
    public static final String ORDERS = "to-book";
    public static final String INVOICES = "invoiced";
    public static final String DATA_SOURCE = "jdbc/books";
    public static final String AGAIN = " again";

    /** The mark that lets the deliveries go on. */
    public static final String RELEASED = "released";

    /** The message property that names the directory for the marks. */
    static final String MARKS = "marks";

    @Inject
    @JMSConnectionFactory("lanner/ConnectionFactory")
    private JMSContext jms;

    @Override
    public void onMessage(Message order) {
        try {
            Step step = Step.valueOf(order.getBody(String.class));
            Path mark = Path.of(order.getStringProperty(MARKS), step.name());
            if (Files.exists(mark)) {
                book(step + AGAIN);
            } else {
                book(step.name());
                Tripwire.arm(step, () -> markAndHold(mark));
            }
        } catch (JMSException | NamingException | SQLException e) {
            throw new EJBException(e);
        }
    }

    private void book(String item) throws NamingException, SQLException {
        try (Connection books = Sender.lookUp(DATA_SOURCE, DataSource.class).getConnection();
                PreparedStatement insert = books.prepareStatement("INSERT INTO booked VALUES (?)")) {
            insert.setString(1, item);
            insert.executeUpdate();
        }
        jms.createProducer().send(jms.createQueue(INVOICES), item);
    }

    private static void markAndHold(Path mark) {
        try {
            Files.createFile(mark);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        while (!Files.exists(mark.resolveSibling(RELEASED))) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(50));
        }
    }
}
