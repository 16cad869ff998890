package io.lanner.ra;

import io.lanner.jms.LannerDestination;
import io.lanner.spi.Address;
import jakarta.jms.Queue;
import jakarta.resource.Referenceable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** A queue that an administrator or an annotation defines. It is created on first use if it is missing. */
public final class AdministeredQueue extends LannerDestination implements Queue, Referenceable {
    private static final long serialVersionUID = 1L;

    /** Containers compare and print an object before they name it. Using this one is refused as an invalid name. */
    private static final Address UNNAMED =
            new Address(Address.Kind.QUEUE, "<no \"name\" property on the administered object>");

    private @Nullable Address address;
    private @Nullable Reference reference;

    public @Nullable String getName() {
        return address == null ? null : address.name();
    }

    public void setName(@Nullable String name) {
        address = name == null || name.isBlank() ? null : Address.queue(name);
    }

    @Override
    public String getQueueName() {
        return address().name();
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference reference) {
        this.reference = reference;
    }

    @Override
    protected Address address() {
        return address != null ? address : UNNAMED;
    }

    @Override
    protected boolean isDeclared() {
        return true;
    }
}
