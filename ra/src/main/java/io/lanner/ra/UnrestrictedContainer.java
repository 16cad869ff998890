package io.lanner.ra;

import io.lanner.connect.Container;
import io.lanner.connect.Enlistment;
import io.lanner.spi.message.Address;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/**
 * For a connection that may do all that Java SE allows: one from a factory that stays outside JTA, or an XA connection,
 * which bridges and frameworks give listeners and several sessions.
 *
 * @param transactions enlists its work, or is {@link Container#NONE}
 */
record UnrestrictedContainer(Container transactions, FactoryOptions options) implements Container {
    @Override
    public Enlistment enlist() throws JMSException {
        return transactions.enlist();
    }

    @Override
    public @Nullable String clientId() {
        return options.identity().getClientId();
    }

    @Override
    public boolean autoCreates(Address destination) {
        return options.autoCreate().covers(destination);
    }

    @Override
    public void checkAllowed(String action) {}
}
