package io.lanner.api;

import java.util.List;
import javax.transaction.xa.XAResource;

/** A handle to a queue manager. Thread-safe. A name is anything that {@link FormatName} parses. */
public interface QueueManager extends AutoCloseable {
    /** How many callbacks and notifications can be registered at once unless that is changed, as in MSMQ. */
    int DEFAULT_CALLBACK_LIMIT = 63;

    /** Creates a queue from its path: {@code orders} or {@code .\private$\orders} if private, {@code .\orders} if public. */
    QueueInfo create(String path, QueueProperties properties);

    default QueueInfo create(String path) {
        return create(path, QueueProperties.NONE);
    }

    boolean exists(String name);

    /** Returns a queue's properties and state as they are now: MSMQ's {@code Refresh}. */
    QueueInfo refresh(String name);

    /** Changes the properties that are set in the argument, and returns the queue as it then is. */
    QueueInfo update(String name, QueueProperties changes);

    /** Returns every queue, by name. Those of the queue manager and of topics' subscriptions are among them. */
    List<QueueInfo> list();

    /** Returns the directory's public queues that have the properties which are set in the argument: MSMQ's query. */
    List<QueueInfo> findPublic(QueueProperties criteria);

    /** Returns the outgoing queues, by name. Open one with {@link Access#ADMIN} to peek at it or purge it. */
    List<OutgoingInfo> outgoing();

    /** Holds back the messages for a queue on another machine, also across restarts. Sends and timers go on. */
    void pause(String name);

    void resume(String name);

    /** Deletes a queue with its messages, journal and subqueues. */
    void delete(String name);

    /** Opens a queue. For sending, the name may have several elements, and each then gets a copy. */
    MessageQueue open(String name, Access access, Share share);

    default MessageQueue open(String name, Access access) {
        return open(name, access, Share.DENY_NONE);
    }

    InternalTransaction beginTransaction();

    /** Returns the resource to enlist outside an application server. {@link Transaction#CURRENT} means its branch. */
    XAResource xaResource();

    /** Returns the XA branches that are prepared, and those decided by hand that are not yet forgotten. */
    List<InDoubt> inDoubt();

    /** Commits a prepared branch without its transaction manager, which is told of a heuristic outcome. */
    void commitInDoubt(String xid);

    /** Rolls a prepared branch back without its transaction manager, which is told of a heuristic outcome. */
    void rollBackInDoubt(String xid);

    /** Drops a heuristic outcome, as its transaction manager would once it had heard of it. */
    void forgetInDoubt(String xid);

    CompletionPort createCompletionPort();

    ManagerInfo info();

    /** Sets the most that all queues may hold together, for later arrivals. It is stored. */
    void setQuotaKb(long kb);

    /** Adds a user. Only a slow, salted hash of the password is kept. */
    void addUser(String name, String password, List<Grant> grants);

    /** Sets a user's password, and ends that user's connections. */
    void setPassword(String name, String password);

    /** Replaces a user's rights, and ends that user's connections. Remote clients reconnect by themselves. */
    void setGrants(String name, List<Grant> grants);

    void removeUser(String name);

    List<UserInfo> users();

    /** Sets how many callbacks and notifications this handle can have registered at once. */
    void setCallbackLimit(int limit);

    /** Closes its queues, waits for callbacks that are running, and aborts its internal transactions. */
    @Override
    void close();
}
