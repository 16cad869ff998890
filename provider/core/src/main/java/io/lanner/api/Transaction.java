package io.lanner.api;

/** The transaction that a send, a receive or a move belongs to. A send in any is recoverable. */
public interface Transaction {
    /** None, even where there is a JTA transaction. */
    Transaction NONE = Implicit.NONE;

    /** One of its own, which commits at once. A transactional queue takes such a send. */
    Transaction SINGLE_MESSAGE = Implicit.SINGLE_MESSAGE;

    /**
     * The caller's JTA transaction, or the branch that the queue manager's {@link QueueManager#xaResource()} is in. If
     * there is neither, none. Every call that does not name a transaction takes this, except asynchronous reads.
     */
    Transaction CURRENT = Implicit.CURRENT;

    /** The transactions that the application does not begin itself. */
    enum Implicit implements Transaction {
        NONE,
        SINGLE_MESSAGE,
        CURRENT
    }
}
