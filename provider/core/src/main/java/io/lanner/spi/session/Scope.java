package io.lanner.spi.session;

/** The unit of work that a send or a delivery belongs to. */
public sealed interface Scope permits Scope.None, Scope.Local, BranchId {
    /** The operation is a unit of work by itself. */
    Scope NONE = new None();

    /** The type of {@link #NONE}. */
    record None() implements Scope {}

    /** Work of one session, under an id of its choosing. It begins with its first operation. */
    record Local(long id) implements Scope {
        /**
         * Returns the work that a remote reader uses for a receive outside any transaction, and commits before its caller has the message.
         * The id is negative, which tells it from an application's work, whose ids count up from 1.
         */
        public static Local forOneDelivery(long reader) {
            return new Local(Long.MIN_VALUE + reader);
        }
    }

    /** Tells whether a message that is received in a scope is settled before its consumer has it. */
    static boolean settlesAtOnce(Scope scope) {
        return scope instanceof Local work ? work.id() < 0 : NONE.equals(scope);
    }
}
