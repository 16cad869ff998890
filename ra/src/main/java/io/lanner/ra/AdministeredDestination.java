package io.lanner.ra;

import io.lanner.jms.LannerDestination;
import io.lanner.spi.Address;
import jakarta.resource.Referenceable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** A destination that an administrator or an annotation defines. It is created on first use if it is missing. */
public abstract class AdministeredDestination extends LannerDestination implements Referenceable {
    private static final long serialVersionUID = 1L;

    /** Containers compare and print an object before they name it. Using this one is refused as an invalid name. */
    private static final String UNNAMED = "<no \"name\" property on the administered object>";

    private Address address;
    private @Nullable Reference reference;

    AdministeredDestination(Address.Kind kind) {
        address = new Address(kind, UNNAMED);
    }

    public String getName() {
        return address.name();
    }

    public void setName(@Nullable String name) {
        if (name != null && !name.isBlank()) {
            address = address.isTopic() ? Address.topic(name) : Address.queue(name);
        }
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
        return address;
    }

    @Override
    protected boolean isDeclared() {
        return true;
    }
}
