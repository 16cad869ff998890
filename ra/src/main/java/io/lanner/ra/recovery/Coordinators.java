package io.lanner.ra.recovery;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.session.BranchId;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.transaction.xa.Xid;

/**
 * The transactions that the server's own manager has not finished. It has no public way to list them, so this reads two
 * private tables. If that fails it throws an unchecked exception, which ends the server's pass with its log intact.
 */
final class Coordinators {
    private static final String PACKAGE = "com.sun.jts.CosTransactions.";
    private static final Set<String> FORGETFUL_PASSES = Set.of("proceedWithXARecovery", "dbXARecovery");

    private final Class<?> manager;
    private final String serverName;

    private Coordinators(Class<?> manager) {
        this.manager = manager;
        try {
            Class<?> configuration = Class.forName(PACKAGE + "Configuration", true, manager.getClassLoader());
            if ((Boolean) configuration.getMethod("isDBLoggingEnabled").invoke(null)) {
                throw new IllegalStateException("Lanner cannot reach its queue manager, nor read a transaction log that"
                        + " is in a database. Start the queue manager, and then restart the server.");
            }
            this.serverName = (String) configuration.getMethod("getServerName").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw unreadable(e);
        }
    }

    /** Returns them if the caller is the pass at boot. Other passes keep what they cannot finish. */
    static Optional<Coordinators> ofBootPass() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> frame.getClassName().equals(PACKAGE + "RecoveryManager")
                                && FORGETFUL_PASSES.contains(frame.getMethodName()))
                        .findFirst())
                .map(frame -> new Coordinators(frame.getDeclaringClass()));
    }

    /** Tells whether a branch is this server's, by the server's own rule. */
    boolean owns(Xid branch) {
        return new String(branch.getBranchQualifier(), Charset.defaultCharset()).startsWith(serverName);
    }

    /** Returns a branch of this server's that stands for all those of a branch's transaction. */
    BranchId standInFor(Xid branch) {
        return standIn(branch.getFormatId(), branch.getGlobalTransactionId());
    }

    /** Returns a stand-in for each transaction that is under way, was in the log, or has a branch that failed to complete. */
    Set<BranchId> unfinished() {
        try {
            // In this order, since a transaction enters the second table before it leaves the first.
            List<Object> coordinators = copy("coordsByGlobalTID", Map::values);
            coordinators.addAll(copy("inCompleteTxMap", Map::keySet));
            Set<BranchId> standIns = new HashSet<>();
            for (Object coordinator : coordinators) {
                Object id = coordinator.getClass().getMethod("getGlobalTID").invoke(coordinator);
                byte[] bytes = (byte[]) id.getClass().getField("tid").get(id);
                int qualifierLength = id.getClass().getField("bqual_length").getInt(id);
                standIns.add(standIn(
                        id.getClass().getField("formatID").getInt(id),
                        Arrays.copyOf(bytes, bytes.length - qualifierLength)));
            }
            return standIns;
        } catch (ReflectiveOperationException e) {
            throw unreadable(e);
        }
    }

    private BranchId standIn(int formatId, byte[] globalId) {
        return new BranchId(formatId, globalId, serverName.getBytes(Charset.defaultCharset()));
    }

    /** The tables are Hashtables, whose views are copied under their lock. */
    private List<Object> copy(String table, Function<Map<?, ?>, Collection<?>> view)
            throws ReflectiveOperationException {
        Field field = manager.getDeclaredField(table);
        field.setAccessible(true);
        return new ArrayList<>(view.apply((Map<?, ?>) requireNonNull(field.get(null))));
    }

    private static IllegalStateException unreadable(ReflectiveOperationException cause) {
        return new IllegalStateException(
                "Lanner cannot reach its queue manager, nor read this server's transactions. Start the queue manager,"
                        + " and then restart the server.",
                cause);
    }
}
