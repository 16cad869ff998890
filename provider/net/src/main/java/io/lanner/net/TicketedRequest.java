package io.lanner.net;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.transfer.Identity;
import org.jspecify.annotations.Nullable;

/** A call that must not be applied twice. If its answer is lost, it is in doubt until the next connection's receipts. */
abstract class TicketedRequest extends Request<Void> {
    /** 0 unless it is unanswered or in doubt. */
    private long ticket;

    private @Nullable Identity sentTo;

    TicketedRequest(PortState port) {
        super(port);
    }

    abstract Call<Void> withTicket(long issued);

    /**
     * Acts on there being no receipt for it.
     *
     * @param restarted whether the manager has restarted since, and so has only the receipts that it stored
     * @param overtaken whether a later call of its port was applied
     * @return how it fails, or null to have it sent again
     */
    abstract @Nullable RuntimeException unapplied(boolean restarted, boolean overtaken);

    final long ticket() {
        return ticket;
    }

    @Override
    Call<Void> prepare(Connection connection) {
        ticket = port.link.tickets.issue(this, connection);
        sentTo = connection.manager();
        return withTicket(ticket);
    }

    /** Ends the doubt. It is still to be transmitted unless its result is then complete. */
    final void resolve(Identity manager, boolean applied, boolean overtaken) {
        Identity before = requireNonNull(sentTo);
        if (!manager.id().equals(before.id())) {
            giveUp(new UnreachableException("The URL now leads to another queue manager.", null));
        } else if (applied) {
            answered(null);
        } else {
            dropTicket();
            RuntimeException failure = unapplied(!manager.incarnation().equals(before.incarnation()), overtaken);
            if (failure != null) {
                refused(failure);
            }
        }
    }

    @Override
    boolean endsWithoutConnection(Link.State state) {
        return ticket == 0 && super.endsWithoutConnection(state);
    }

    @Override
    void giveUp(MessageQueueException why) {
        refused(ticket == 0 ? why : outcomeUnknown(why));
    }

    @Override
    public final void answered(@Nullable Void nothing) {
        dropTicket();
        result.complete(null);
    }

    @Override
    public final void refused(RuntimeException refusal) {
        dropTicket();
        super.refused(refusal);
    }

    private void dropTicket() {
        port.link.tickets.drop(this);
        ticket = 0;
    }
}
