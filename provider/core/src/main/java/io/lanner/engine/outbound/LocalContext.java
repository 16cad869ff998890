package io.lanner.engine.outbound;

import io.lanner.api.FormatName;
import io.lanner.engine.catalog.Catalog;
import io.lanner.engine.catalog.Routes;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.LocalIdentity;
import io.lanner.spi.message.Address;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.Inbound;
import io.lanner.spi.transfer.TransportContext;
import java.util.Optional;

/** Answers transports' questions about this queue manager. */
public record LocalContext(EngineLock executor, LocalIdentity local, Catalog catalog, Routes routes)
        implements TransportContext {
    @Override
    public Identity identity() {
        return local.get();
    }

    @Override
    public Optional<HttpSite> site() {
        return routes.site();
    }

    @Override
    public boolean isHere(FormatName name) {
        executor.assertHeld();
        return routes.isHere(name);
    }

    @Override
    public Address pathOf(Address name) {
        executor.assertHeld();
        return catalog.pathOf(name);
    }

    @Override
    public boolean isOpen(Address queue, Inbound.Access access) {
        executor.assertHeld();
        return catalog.findOpen(queue, access).isPresent();
    }

    @Override
    public Optional<FormatName> urlOf(FormatName remote) {
        executor.assertHeld();
        return routes.urlOf(remote);
    }
}
