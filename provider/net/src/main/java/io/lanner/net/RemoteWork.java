package io.lanner.net;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Failure;
import io.lanner.spi.session.Scope;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/**
 * A reconnecting port's units of work. Local work that was open when a connection was lost is <em>spoilt</em>: the
 * manager has rolled it back. It still takes sends and deliveries, since a listener may need another message before it
 * next commits, but that commit rolls back and fails. Its link's loop owns it, and any thread may make its requests.
 */
final class RemoteWork {
    private final PortState port;
    private final Set<Scope.Local> open = new HashSet<>();
    private final Set<Scope.Local> spoilt = new HashSet<>();

    RemoteWork(PortState port) {
        this.port = port;
    }

    /** Returns a request that adds to local work or a branch. */
    Request<Void> add(Scope scope, Function<Connection, Call<Void>> call) {
        return new Addition(scope, call);
    }

    /** Returns a request that adds to local work for a caller who does not wait. If it fails, so does the commit. */
    Request<Void> addUnawaited(Scope.Local work, Call<Void> call) {
        return new Addition(work, connection -> call) {
            @Override
            public void refused(RuntimeException refusal) {
                spoil(work);
                super.refused(refusal);
            }

            @Override
            public void lost(MessageQueueException cause) {
                result.completeExceptionally(cause);
            }
        };
    }

    Request<Void> commit(Scope.Local work) {
        return new Commit(work);
    }

    Request<Void> acknowledge(Scope.Local work) {
        return new Acknowledgment(work);
    }

    Request<Void> rollback(Scope.Local work) {
        return new Rollback(work);
    }

    /** Returns a request that needs no connection, since losing that has rolled the scope back. */
    Request<Void> reportFailure(Scope scope, Failure failure) {
        return new Surrender(port) {
            @Override
            Call<Void> prepare(Connection connection) {
                return Operations.REPORT_FAILURE.with(scope, failure);
            }

            @Override
            void withoutConnection() {}
        };
    }

    /** Notes that the manager has something in a scope. */
    void opened(Scope scope) {
        if (scope instanceof Scope.Local work) {
            open.add(work);
        }
    }

    /** Makes sure that a scope which lacks some of its work cannot commit. */
    void spoil(Scope scope) {
        if (scope instanceof Scope.Local work) {
            spoilt.add(work);
        } else if (scope instanceof BranchId branch) {
            port.link.lostBranches.add(branch);
        }
    }

    void lose() {
        spoilt.addAll(open);
        open.clear();
    }

    /** Ends work at this end, and tells whether it was spoilt. */
    private boolean finish(Scope.Local work) {
        open.remove(work);
        return spoilt.remove(work);
    }

    /** Ends work without a connection. What waits to be added to it must not join the next work of the same id. */
    private boolean discard(Scope.Local work) {
        port.link
                .held
                .take(held ->
                        held.port.equals(port) && held instanceof Addition addition && addition.scope.equals(work))
                .forEach(held -> held.refused(Request.rolledBack()));
        return finish(work);
    }

    /** Rolls back in place of a request, and fails that, if its work is spoilt. Tells whether it did. */
    private boolean rollsBackInstead(Request<Void> request, Scope.Local work, Connection connection) {
        if (!finish(work)) {
            return false;
        }
        var unused = port.call(connection, Operations.ROLLBACK.with(work))
                .whenComplete((nothing, failure) -> request.refused(Request.rolledBack()));
        return true;
    }

    private class Addition extends Request<Void> {
        private final Scope scope;
        private final Function<Connection, Call<Void>> call;

        Addition(Scope scope, Function<Connection, Call<Void>> call) {
            super(RemoteWork.this.port);
            this.scope = scope;
            this.call = call;
        }

        @Override
        Call<Void> prepare(Connection connection) {
            Call<Void> prepared = call.apply(connection);
            opened(scope);
            return prepared;
        }

        @Override
        boolean endsWithoutConnection(Link.State state) {
            if (state == Link.State.AWAY && scope instanceof BranchId) {
                giveUp(rolledBack());
                return true;
            }
            return super.endsWithoutConnection(state);
        }

        @Override
        void giveUp(MessageQueueException why) {
            spoil(scope);
            refused(why);
        }

        @Override
        public void lost(MessageQueueException cause) {
            // Local work was open, so it is spoilt already, unless a commit has ended it since.
            if (scope instanceof BranchId) {
                spoil(scope);
            }
            refused(rolledBack());
        }
    }

    private final class Commit extends TicketedRequest {
        private final Scope.Local work;

        Commit(Scope.Local work) {
            super(RemoteWork.this.port);
            this.work = work;
        }

        @Override
        void transmit(Connection connection) {
            port.checkUsable();
            if (!rollsBackInstead(this, work, connection)) {
                super.transmit(connection);
            }
        }

        @Override
        Call<Void> withTicket(long ticket) {
            return Operations.COMMIT_ONCE.with(ticket, work);
        }

        @Override
        boolean endsWithoutConnection(Link.State state) {
            if (ticket() == 0 && spoilt.contains(work)) {
                giveUp(rolledBack());
                return true;
            }
            return super.endsWithoutConnection(state);
        }

        @Override
        void giveUp(MessageQueueException why) {
            if (ticket() == 0) {
                discard(work);
            }
            super.giveUp(why);
        }

        @Override
        RuntimeException unapplied(boolean restarted, boolean overtaken) {
            return rolledBack();
        }
    }

    /** It has no ticket: a message that comes again is what automatic acknowledgment allows. */
    private final class Acknowledgment extends Request<Void> {
        private final Scope.Local work;

        Acknowledgment(Scope.Local work) {
            super(RemoteWork.this.port);
            this.work = work;
        }

        @Override
        void transmit(Connection connection) {
            port.checkUsable();
            if (!rollsBackInstead(this, work, connection)) {
                super.transmit(connection);
            }
        }

        @Override
        Call<Void> prepare(Connection connection) {
            return Operations.ACKNOWLEDGE.with(work);
        }

        @Override
        boolean endsWithoutConnection(Link.State state) {
            giveUp(port.link.problem());
            return true;
        }

        @Override
        void giveUp(MessageQueueException why) {
            if (discard(work)) {
                refused(rolledBack());
            } else {
                // Nothing was received in it.
                result.complete(null);
            }
        }

        @Override
        public void lost(MessageQueueException cause) {
            refused(outcomeUnknown(cause));
        }
    }

    private final class Rollback extends Surrender {
        private final Scope.Local work;
        private boolean transmitted;

        Rollback(Scope.Local work) {
            super(RemoteWork.this.port);
            this.work = work;
        }

        @Override
        Call<Void> prepare(Connection connection) {
            transmitted = true;
            finish(work);
            return Operations.ROLLBACK.with(work);
        }

        @Override
        void withoutConnection() {
            // Otherwise, any work that has its id now is later work.
            if (!transmitted) {
                discard(work);
            }
        }
    }
}
