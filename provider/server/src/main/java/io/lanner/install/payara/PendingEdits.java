package io.lanner.install.payara;

import io.lanner.install.common.ServerChange;
import io.lanner.install.common.UndoRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Collects what a plan changes in {@code domain.xml}, to write it in one step. */
final class PendingEdits {
    private final List<ServerChange> changes = new ArrayList<>();
    private final List<Consumer<DomainEdit>> edits = new ArrayList<>();
    private final Map<String, String> previous = new HashMap<>();

    void add(ServerChange change, Consumer<DomainEdit> edit) {
        changes.add(change);
        edits.add(edit);
    }

    /** Keeps a setting's present value for {@code uninstall}. */
    void remember(String setting, String value) {
        previous.put(setting, value);
    }

    List<ServerChange> changes() {
        return List.copyOf(changes);
    }

    boolean isEmpty() {
        return edits.isEmpty();
    }

    /** Reads the file anew, since Payara may have written it after the plan was made. */
    void write(Path configuration, UndoRecord record, List<String> applicationsToEnable) throws IOException {
        if (!previous.isEmpty()) {
            record.save(previous);
        }
        DomainEdit file = new DomainEdit(configuration);
        edits.forEach(edit -> edit.accept(file));
        applicationsToEnable.forEach(file::enable);
        file.save();
    }
}
