package io.lanner.examples.narayana;

import com.arjuna.ats.arjuna.common.CoreEnvironmentBeanException;
import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.arjuna.common.recoveryPropertyManager;
import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.common.jtaPropertyManager;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.XAConnectionFactory;
import jakarta.transaction.TransactionManager;
import java.nio.file.Path;
import java.util.List;
import javax.sql.XADataSource;
import org.jboss.narayana.jta.jms.ConnectionFactoryProxy;
import org.jboss.narayana.jta.jms.JmsXAResourceRecoveryHelper;
import org.jboss.narayana.jta.jms.TransactionHelperImpl;

/** Narayana, set up to coordinate and recover a queue manager and a database. A JVM has one. */
final class Narayana implements AutoCloseable {
    /** Recovery rolls back undecided branches that bear this name, so no other process on the database may use it. */
    private static final String NODE = "bookkeeper";

    private final XAConnectionFactory queues;
    private final DatabaseRecovery databaseRecovery;
    private final RecoveryManager recovery;

    /** Starts recovery, which runs in the background from then on. */
    Narayana(Path log, XAConnectionFactory queues, XADataSource database) throws CoreEnvironmentBeanException {
        configure(log);
        this.queues = queues;
        databaseRecovery = new DatabaseRecovery(database);

        // The first pass waits until it can reach both sides.
        RecoveryManager.delayRecoveryManagerThread();
        recovery = RecoveryManager.manager();
        XARecoveryModule branches = XARecoveryModule.getRegisteredXARecoveryModule();
        branches.addXAResourceRecoveryHelper(new JmsXAResourceRecoveryHelper(queues));
        branches.addXAResourceRecoveryHelper(databaseRecovery);
        recovery.startRecoveryManagerThread();
    }

    TransactionManager transactions() {
        return com.arjuna.ats.jta.TransactionManager.transactionManager();
    }

    /** Returns a factory whose sessions join the transaction that they are created in, and close when it ends. */
    ConnectionFactory connectionFactory() {
        return new ConnectionFactoryProxy(queues, new TransactionHelperImpl(transactions()));
    }

    @Override
    public void close() {
        recovery.terminate();
        databaseRecovery.close();
    }

    private static void configure(Path log) throws CoreEnvironmentBeanException {
        arjPropertyManager.getCoreEnvironmentBean().setNodeIdentifier(NODE);
        jtaPropertyManager.getJTAEnvironmentBean().setXaRecoveryNodes(List.of(NODE));

        arjPropertyManager.getObjectStoreEnvironmentBean().setObjectStoreDir(log.toString());
        for (String store : List.of("communicationStore", "stateStore")) {
            BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, store)
                    .setObjectStoreDir(log.toString());
        }

        // Recovery runs in this JVM, so nothing needs to ask about transactions through a socket.
        arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        recoveryPropertyManager.getRecoveryEnvironmentBean().setRecoveryListener(false);
    }
}
