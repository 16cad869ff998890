package io.lanner.ra;

import io.lanner.spi.Address;
import jakarta.jms.Queue;
import org.jspecify.annotations.Nullable;

/** The administered object for a queue. */
public final class AdministeredQueue extends AdministeredDestination implements Queue {
    private static final long serialVersionUID = 1L;

    public AdministeredQueue() {
        super(Address.Kind.QUEUE);
    }

    public @Nullable String getKind() {
        return get("kind");
    }

    public void setKind(@Nullable String value) {
        set("kind", value);
    }

    public @Nullable String getType() {
        return get("type");
    }

    public void setType(@Nullable String value) {
        set("type", value);
    }

    public @Nullable String getJournal() {
        return get("journal");
    }

    public void setJournal(@Nullable String value) {
        set("journal", value);
    }

    public @Nullable String getJournalQuota() {
        return get("journalQuota");
    }

    public void setJournalQuota(@Nullable String value) {
        set("journalQuota", value);
    }

    public @Nullable String getBasePriority() {
        return get("basePriority");
    }

    public void setBasePriority(@Nullable String value) {
        set("basePriority", value);
    }

    @Override
    public String getQueueName() {
        return getName();
    }
}
