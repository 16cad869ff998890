package io.lanner.engine.queue;

import io.lanner.api.DeadLetter;
import io.lanner.engine.memory.MemoryHolder;
import io.lanner.spi.message.Envelope;
import org.jspecify.annotations.Nullable;

/** A message in the heap, which all the entries of one send share. */
public final class MessageContent {
    private final Envelope envelope;
    private final @Nullable DeadLetter deadLetter;

    /** How many entries hold it that will never be in the log, and how many that are on their way there. */
    private int expressHolders;

    private int uncommittedHolders;

    /** Who answers for it until the log has it, if anyone does. */
    private @Nullable MemoryHolder chargedTo;

    /** Its own record, once it has one. */
    private long bodyId;

    public MessageContent(Envelope envelope, @Nullable DeadLetter deadLetter) {
        this.envelope = envelope;
        this.deadLetter = deadLetter;
    }

    public Envelope envelope() {
        return envelope;
    }

    public @Nullable DeadLetter deadLetter() {
        return deadLetter;
    }

    /** Returns the same message for entries that are counted and stored apart from this one's. */
    public MessageContent copy() {
        return new MessageContent(envelope, deadLetter);
    }

    public int holders(boolean stored) {
        return stored ? uncommittedHolders : expressHolders;
    }

    public void addHolders(boolean stored, int count) {
        if (stored) {
            uncommittedHolders += count;
        } else {
            expressHolders += count;
        }
    }

    public @Nullable MemoryHolder chargedTo() {
        return chargedTo;
    }

    public void chargeTo(@Nullable MemoryHolder holder) {
        chargedTo = holder;
    }

    public long bodyId() {
        return bodyId;
    }

    public void storeAs(long recordId) {
        bodyId = recordId;
    }
}
