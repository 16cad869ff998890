package io.lanner.net.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.RemoteClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The room that the manager has set aside for a session, within which an express or a transacted send returns without waiting for its
 * answer. It is asked for only in a burst, and given back after that. Its monitor guards it, and a sender holds that until its
 * send is submitted, so that the manager counts sends and credit in the same order.
 */
final class ProducerCredit {
    /** This many sends to one destination within {@link RemoteClient#CREDIT_LIFE} are a burst. */
    private static final int BURST = 32;

    private static final long LIFE_NS = RemoteClient.CREDIT_LIFE.toNanos();
    private static final int MAX_ACCOUNTS = 256;

    private record Key(Address destination, boolean transactional) {}

    private static final class Account {
        long periodStartNs = System.nanoTime();
        int sendsInPeriod;

        /** The bytes that have been sent so far, and how far the grant goes. */
        long sent;

        long limit;
        long renewAt;
        long askedNs = periodStartNs - LIFE_NS;
        long grantedNs;
        boolean asking;

        /** Whether the manager may have room set aside for it. */
        boolean owes;
    }

    private final SessionState session;
    private final Map<Key, Account> accounts = new HashMap<>();

    ProducerCredit(SessionState session) {
        this.session = session;
    }

    /** Counts a message that is about to be sent, and tells whether the manager is certain to take it. */
    synchronized boolean covers(Address destination, boolean transactional, Envelope message) {
        if (accounts.size() >= MAX_ACCOUNTS) {
            accounts.values().removeIf(account -> !account.owes);
        }
        Key key = new Key(destination, transactional);
        Account account = accounts.computeIfAbsent(key, first -> new Account());
        long nowNs = System.nanoTime();
        if (nowNs - account.periodStartNs > LIFE_NS) {
            account.periodStartNs = nowNs;
            account.sendsInPeriod = 0;
        }
        boolean granted = account.sent < account.limit && nowNs - account.grantedNs < LIFE_NS;
        boolean runningOut = nowNs - account.askedNs > LIFE_NS / 2
                || (account.limit > account.renewAt && account.sent > account.renewAt);
        if ((++account.sendsInPeriod > BURST || granted) && runningOut && !account.asking) {
            ask(key, account, nowNs);
        }
        account.sent += RemoteClient.creditFor(message);
        // One that names an administration queue could be refused for that.
        return granted && account.sent <= account.limit && message.requests() == 0;
    }

    /** Makes later sends wait for their answers again. */
    synchronized void revoke() {
        for (Account account : accounts.values()) {
            account.limit = 0;
            account.sendsInPeriod = 0;
        }
    }

    private void ask(Key key, Account account, long nowNs) {
        account.asking = true;
        account.owes = true;
        account.askedNs = nowNs;
        long sentBefore = account.sent;
        var unused = session.client
                .submit(new SimpleRequest<>(
                        session, () -> Operations.CREDIT.with(key.destination(), key.transactional())))
                .whenComplete((bytes, failure) -> granted(key, account, sentBefore, failure == null ? bytes : 0));
    }

    private synchronized void granted(Key key, Account account, long sentBefore, long bytes) {
        long askedNs = account.askedNs;
        account.asking = false;
        account.grantedNs = askedNs;
        account.limit = sentBefore + bytes;
        account.renewAt = sentBefore + bytes / 4;
        long leftNs = bytes == 0 ? 0 : askedNs + LIFE_NS - System.nanoTime();
        session.client.after(NANOSECONDS.toMillis(leftNs), () -> giveBackUnlessRenewed(key, account, askedNs));
    }

    private synchronized void giveBackUnlessRenewed(Key key, Account account, long askedNs) {
        if (account.askedNs == askedNs) {
            account.limit = 0;
            account.owes = false;
            var unused = session.client.submit(new Return(key));
        }
    }

    /** The manager keeps the room for as long as it keeps the session, so this waits through any outage. */
    private final class Return extends ClientRequest<Void> {
        private final Key key;

        Return(Key key) {
            super(ProducerCredit.this.session);
            this.key = key;
        }

        @Override
        Call<Void> prepare(Connection connection) {
            return Operations.RETURN_CREDIT.with(key.destination(), key.transactional());
        }

        @Override
        long hold(Duration timeout) {
            return Claim.FOREVER;
        }
    }
}
