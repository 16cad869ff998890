package io.lanner.ra.recovery;

import io.lanner.ra.work.DeferredSteps;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionMetaData;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.function.Consumer;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * The connection that the server's recovery gets, which has only an {@code XAResource}. Making it needs no queue manager,
 * since the server would go on without a connection that failed.
 */
public final class RecoveryConnection implements ManagedConnection {
    /** Opens an ordinary connection, as the user that recovers. */
    public interface Opener {
        ManagedConnection open() throws ResourceException;
    }

    private static final String CALLER = "com.sun.enterprise.resource.recovery.ConnectorsRecoveryResourceHandler";

    private final XAResource resource;

    /** Takes what runs a step in the background until it succeeds. */
    public RecoveryConnection(Opener connections, Consumer<DeferredSteps.Step> retries) {
        Path domain = Path.of(System.getProperty("com.sun.aas.instanceRoot"));
        this.resource = new RecoveryResource(connections, retries, new SavedCommits(domain));
    }

    /** Tells whether it is Payara's or GlassFish's recovery that has called the adapter. */
    public static boolean isWanted() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .dropWhile(name -> name.startsWith("io.lanner.ra."))
                        .limit(1)
                        .anyMatch(CALLER::equals));
    }

    @Override
    public XAResource getXAResource() {
        return resource;
    }

    @Override
    public Object getConnection(Subject subject, ConnectionRequestInfo request) throws ResourceException {
        throw onlyForRecovery();
    }

    @Override
    public void associateConnection(Object handle) throws ResourceException {
        throw onlyForRecovery();
    }

    @Override
    public LocalTransaction getLocalTransaction() throws ResourceException {
        throw onlyForRecovery();
    }

    @Override
    public ManagedConnectionMetaData getMetaData() throws ResourceException {
        throw onlyForRecovery();
    }

    @Override
    public void cleanup() {}

    @Override
    public void destroy() {}

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {}

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {}

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {}

    private static ResourceException onlyForRecovery() {
        return new NotSupportedException("This connection is only for recovery.");
    }
}
