package io.lanner.examples.narayana;

import static org.awaitility.Awaitility.await;

import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.postgresql.xa.PGXADataSource;

/** Lets Narayana recover and books nothing, so that the test sees what recovery alone has done. */
final class RestartedBookkeeper {
    private RestartedBookkeeper() {}

    /** Takes the example's two arguments. */
    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[0]);
        PGXADataSource database = new PGXADataSource();
        database.setUrl(arguments[1]);
        try (var lanner = new LannerConnectionFactory("embedded:" + directory.resolve("lanner"));
                var narayana = new Narayana(directory.resolve("narayana"), lanner, database)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> isSettled(lanner, database));
        }
    }

    private static boolean isSettled(LannerConnectionFactory lanner, PGXADataSource database)
            throws SQLException, XAException {
        XAConnection books = database.getXAConnection();
        try (XAJMSContext queues = lanner.createXAContext()) {
            return isSettled(queues.getXAResource()) && isSettled(books.getXAResource());
        } finally {
            books.close();
        }
    }

    private static boolean isSettled(XAResource resource) throws XAException {
        return resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN).length == 0;
    }
}
