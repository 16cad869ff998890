package io.lanner.ra;

import static io.lanner.ra.AdapterFixture.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Access;
import io.lanner.api.Grant;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueManagerFactory;
import io.lanner.api.Right;
import io.lanner.connect.Enlistment;
import io.lanner.jms.message.LannerQueue;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Queue;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.security.PasswordCredential;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.logging.Level;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose rights each of the adapter's connections has. The user clerk may not use the queue orders. */
@Tag("slow")
class SignOnTest extends RemoteFixture {
    private final Queue orders = new LannerQueue("orders");

    @BeforeEach
    void addAUserWithFewRights() {
        manager.create("orders");
        manager.addUser("clerk", SECRET, List.of(new Grant(Right.SEND, "notes")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theApplicationOverridesTheContainerWhichOverridesTheFactoryAndTheUrl(boolean remote) throws Exception {
        FakePool pool = new FakePool(startAdapter(remote));
        ConnectionFactory factory = pool.factory();
        factory.createContext().createProducer().send(orders, "as the URL's user");
        assertIsTheClerks(factory.createContext("clerk", SECRET));
        assertThatThrownBy(() -> factory.createConnection("clerk", "not " + SECRET))
                .isInstanceOf(JMSSecurityException.class)
                .hasMessageNotContaining(SECRET);

        pool.managed.setUserName("clerk");
        pool.managed.setUser("");
        pool.managed.setPassword(SECRET);
        assertIsTheClerks(factory.createContext());
        try (QueueManager handle = ((QueueManagerFactory) factory).openQueueManager()) {
            assertThatThrownBy(() -> handle.open("orders", Access.RECEIVE))
                    .hasMessageContaining("'clerk' has no right");
        }

        pool.subject = FakePool.subject("server", SECRET);
        factory.createContext().createProducer().send(orders, "as the container's user");
        assertIsTheClerks(factory.createContext("clerk", SECRET));
        assertThat(manager.refresh("orders").messages()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoUsersShareNeitherAPooledConnectionNorABranch(boolean remote) throws Exception {
        FakePool pool = new FakePool(startAdapter(remote));
        pool.factory().createConnection("clerk", SECRET).createSession();
        XAResource clerks = pool.lastLent.getXAResource();
        pool.factory().createConnection("server", SECRET).createSession();

        assertThat(pool.lastLent.getMetaData().getUserName()).isEqualTo("server");
        assertThat(pool.lastLent.getXAResource().isSameRM(clerks)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void wildFlysPlaceholderRecoversAsTheUrlsUser(boolean remote) throws Exception {
        FakePool pool = new FakePool(startAdapter(remote));
        JMSContext context = pool.factory().createContext();
        XAResource resource = pool.lastLent.getXAResource();
        Xid xid = FakeContainer.newXid();
        resource.start(xid, XAResource.TMNOFLAGS);
        context.createProducer().send(orders, "in doubt");
        resource.end(xid, XAResource.TMSUCCESS);
        resource.prepare(xid);

        XAResource recovery =
                pool.managed.createManagedConnection(placeholder(), null).getXAResource();
        assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).containsExactly(xid);
        recovery.commit(xid, false);
        assertThat(manager.refresh("orders").messages()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBeanWithoutTheRightIsReportedOnceAndStartsWhenItIsGranted(boolean remote) throws Exception {
        LannerActivationSpec spec = spec();
        spec.setUserName("clerk");
        spec.setPassword(SECRET);
        send("orders", "guarded");
        startAdapter(remote).endpointActivation(container.endpoints(true, this::record), spec);
        patiently().until(() -> !logged(Level.FINE, "no right").isEmpty());
        assertThat(deliveries).isEmpty();

        manager.setGrants("clerk", Grant.DEFAULT);
        assertThat(nextDelivery()).isEqualTo("guarded");
        assertThat(logged(Level.WARNING, "no right")).singleElement().asString().contains("deliver orders", "'clerk'");
    }

    @Test
    void aConnectionOpenedInAFailedTransactionDoesNotEscapeTheContainersSignOn() throws Exception {
        FakePool pool = new FakePool(startAdapter(embeddedUrl()));
        pool.refuses = true;
        Connection connection = pool.factory().createConnection();
        pool.refuses = false;

        pool.subject = FakePool.subject("clerk", SECRET);
        assertThatThrownBy(connection::createSession).isInstanceOf(JMSSecurityException.class);
        pool.subject = null;
        connection.createSession().close();
    }

    @Test
    void aWrongPasswordInTheUrlIsReportedOnceAndTriedAgain() throws Exception {
        send("orders", "guarded");
        LannerResourceAdapter adapter = startAdapter(remoteUrl() + "2");
        adapter.endpointActivation(container.endpoints(true, this::record), spec());

        manager.setPassword("server", SECRET + "2");
        assertThat(nextDelivery()).isEqualTo("guarded");
        assertThat(logged(Level.WARNING, "")).singleElement().asString().contains("'server'", "password is wrong");
    }

    @Test
    void anEmbeddedUsersBeanAndPoolGoOnAfterItsRightsChange() throws Exception {
        LannerResourceAdapter adapter = startAdapter(embeddedUrl() + "?user=server&password=" + SECRET);
        adapter.endpointActivation(container.endpoints(true, this::record), spec());
        FakePool pool = new FakePool(adapter);
        pool.factory().createContext().close();

        manager.setGrants("server", Grant.DEFAULT);
        patiently().until(() -> {
            pool.factory().createContext().close();
            return pool.connections.size() == 2;
        });
        pool.lastLent.getLocalTransaction().begin();
        pool.factory().createContext().createProducer().send(orders, "after the change");
        pool.lastLent.getLocalTransaction().commit();

        assertThat(nextDelivery()).isEqualTo("after the change");
    }

    @Test
    void onlyThisFactorysPasswordIsTakenFromTheContainer() throws Exception {
        FakePool pool = new FakePool(startAdapter(embeddedUrl()));
        PasswordCredential others = new PasswordCredential("server", SECRET.toCharArray());
        others.setManagedConnectionFactory(new LannerManagedConnectionFactory());
        pool.subject = new Subject();
        pool.subject.getPrivateCredentials().add(others);
        pool.factory().createConnection();
        assertThat(pool.lastLent.getMetaData().getUserName()).isEmpty();

        PasswordCredential own = new PasswordCredential("clerk", SECRET.toCharArray());
        own.setManagedConnectionFactory(pool.managed);
        pool.subject.getPrivateCredentials().add(own);
        assertIsTheClerks(pool.factory().createContext());
    }

    @Test
    void aPoolThatDoesNotMatchCannotLendOneUsersConnectionToAnother() throws Exception {
        ManagedConnection servers = new FakePool(startAdapter(embeddedUrl()))
                .managed.createManagedConnection(FakePool.subject("server", SECRET), null);

        assertThatThrownBy(() -> servers.getConnection(FakePool.subject("clerk", SECRET), null))
                .isInstanceOf(jakarta.resource.spi.SecurityException.class);
    }

    @Test
    void thePoolLearnsOfAConnectionThatTheManagerHasEnded() throws Exception {
        LannerManagedConnectionFactory embedded =
                new FakePool(startAdapter(embeddedUrl() + "?user=clerk&password=" + SECRET)).managed;
        ManagedConnection ended = embedded.createManagedConnection(null, null);
        assertThat(eventOnClosingAHandle(ended)).isEqualTo("connectionClosed");
        manager.setGrants("clerk", Grant.DEFAULT);
        ManagedConnection fresh = embedded.createManagedConnection(null, null);

        patiently().until(() -> !embedded.getInvalidConnections(Set.of(ended)).isEmpty());
        assertThat(embedded.getInvalidConnections(Set.of(ended, fresh))).containsExactly(ended);
        assertThat(eventOnClosingAHandle(ended)).isEqualTo("connectionErrorOccurred");
    }

    private static String eventOnClosingAHandle(ManagedConnection connection) throws ResourceException {
        List<String> events = new ArrayList<>();
        connection.addConnectionEventListener((ConnectionEventListener) Proxy.newProxyInstance(
                SignOnTest.class.getClassLoader(),
                new Class<?>[] {ConnectionEventListener.class},
                (proxy, method, arguments) -> events.add(method.getName())));
        ((Enlistment) connection.getConnection(null, null)).close();
        return String.join(" ", events);
    }

    private LannerResourceAdapter startAdapter(boolean remote) throws ResourceException {
        return startAdapter(remote ? remoteUrl() : embeddedUrl());
    }

    private void assertIsTheClerks(JMSContext context) {
        assertThatThrownBy(() -> context.createProducer().send(orders, "refused"))
                .hasMessageContaining("'clerk' has no right");
    }

    /** Reads it from the descriptor, so that the two cannot drift apart. */
    private static Subject placeholder() throws Exception {
        Matcher given = Pattern.compile("<user-name>(.*)</user-name>\\s*<password>(.*)</password>")
                .matcher(Files.readString(Path.of("src/main/rar/META-INF/ironjacamar.xml")));
        assertThat(given.find()).isTrue();
        return FakePool.subject(given.group(1), given.group(2));
    }
}
