package io.lanner.engine;

import io.lanner.api.DeadLetter;
import io.lanner.spi.message.Envelope;
import org.jspecify.annotations.Nullable;

/** A message in the heap, which all the entries of one send share. {@link Storage} owns the counts. */
final class Content {
    final Envelope message;
    final @Nullable DeadLetter deadLetter;

    /** How many entries hold it that will never be in the log, and how many that are on their way there. */
    int expressHolders;

    int uncommittedHolders;

    /** Its own record, once it has one. */
    long bodyId;

    Content(Envelope message, @Nullable DeadLetter deadLetter) {
        this.message = message;
        this.deadLetter = deadLetter;
    }
}
