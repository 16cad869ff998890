package io.lanner.examples.narayana;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.transaction.TransactionManager;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import org.postgresql.xa.PGXADataSource;

/** Takes an order, inserts a row and sends an invoice. All three happen, or none does. */
public final class Bookkeeper {
    private static final long WAIT_MS = 1_000;

    private final TransactionManager transactions;
    private final ConnectionFactory queues;
    private final XADataSource database;

    Bookkeeper(Narayana narayana, XADataSource database) {
        this.transactions = narayana.transactions();
        this.queues = narayana.connectionFactory();
        this.database = database;
    }

    /** Takes a directory for Lanner's data and Narayana's log, and a JDBC URL. Runs until it is stopped. */
    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[0]);
        PGXADataSource database = new PGXADataSource();
        database.setUrl(arguments[1]);
        try (var lanner = new LannerConnectionFactory("embedded:" + directory.resolve("lanner") + "?autoCreate=true");
                var narayana = new Narayana(directory.resolve("narayana"), lanner, database)) {
            Bookkeeper bookkeeper = new Bookkeeper(narayana, database);
            while (!Thread.currentThread().isInterrupted()) {
                bookkeeper.bookNext();
            }
        }
    }

    /** Books one order, if one comes within a second. */
    void bookNext() throws Exception {
        XAConnection books = database.getXAConnection();
        try {
            transactions.begin();
            try {
                relay(books);
            } catch (Exception e) {
                transactions.rollback();
                throw e;
            }
            transactions.commit();
        } finally {
            books.close();
        }
    }

    private void relay(XAConnection books) throws Exception {
        try (Connection connection = queues.createConnection()) {
            connection.start();
            Session session = connection.createSession();
            Message order =
                    session.createConsumer(session.createQueue("orders")).receive(WAIT_MS);
            if (order == null) {
                return;
            }
            String item = order.getBody(String.class);
            if (!transactions.getTransaction().enlistResource(books.getXAResource())) {
                throw new SQLException("The database could not join the transaction.");
            }
            insert(books, item);
            session.createProducer(session.createQueue("invoices")).send(session.createTextMessage(item));
        }
    }

    private static void insert(XAConnection books, String item) throws SQLException {
        try (PreparedStatement insert = books.getConnection().prepareStatement("INSERT INTO booked VALUES (?)")) {
            insert.setString(1, item);
            insert.executeUpdate();
        }
    }
}
