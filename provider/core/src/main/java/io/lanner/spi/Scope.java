package io.lanner.spi;

/** The unit of work that a send or a delivery belongs to. */
public sealed interface Scope permits Scope.None, Scope.Local, BranchId {
    /** The operation is a unit of work by itself. */
    Scope NONE = new None();

    /** The type of {@link #NONE}. */
    record None() implements Scope {}

    /** Work of one port, under an id of its choosing. It begins with its first operation. */
    record Local(long id) implements Scope {}
}
