package io.lanner.engine;

import io.lanner.spi.session.BranchId;
import io.lanner.support.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One XA branch. It belongs to no client, so any can complete it. */
final class Branch {
    enum State {
        /** It takes work. */
        OPEN,
        /** It was rolled back without the transaction manager's word, and is kept only to tell it so. */
        DOOMED,
        /** The log is writing its prepare or its outcome. */
        BUSY,
        PREPARED
    }

    final BranchId id;
    final Unit unit = new Unit();

    /** Those that have started or joined, and not ended. A client appears once for each time. */
    final List<Client> workers = new ArrayList<>(2);

    State state = State.OPEN;

    /** The name of the user who started it, or an empty string. */
    String user = "";

    @Nullable
    Client starter;

    Clock.@Nullable Alarm timeout;

    /** Why it is doomed: one of the {@code XA_RB*} codes. */
    int rollbackCode;

    /** Its record in the log, or 0 if it has none. */
    long recordId;

    long preparedMs;

    Branch(BranchId id) {
        this.id = id;
    }

    /** Tells whether it is prepared, or will be once the log answers. */
    boolean hasPromised() {
        return state == State.PREPARED || (state == State.BUSY && preparedMs != 0);
    }

    void cancelTimeout() {
        if (timeout != null) {
            timeout.cancel();
            timeout = null;
        }
    }
}
