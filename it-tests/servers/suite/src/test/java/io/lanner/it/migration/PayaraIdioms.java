package io.lanner.it.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.Payara;
import io.lanner.it.shop.payara.BulkServlet;
import io.lanner.it.shop.payara.DescribedBean;
import io.lanner.it.shop.payara.LenientServlet;
import io.lanner.it.shop.payara.MappedBean;
import io.lanner.it.shop.payara.RemoteBean;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** A domain's JMS resources, an application's own, and the ways in which a bean names its destination to Payara. */
final class PayaraIdioms implements Idioms {
    // As create-jms-resource writes them.
    private static final String FACTORY = """
            <connector-connection-pool name="%1$s-Connection-Pool" resource-adapter-name="jmsra" max-pool-size="250"
                steady-pool-size="1" connection-definition-name="jakarta.jms.%2$s"><property name="%3$s" value="%4$s"/>
            </connector-connection-pool>
            <connector-resource jndi-name="%1$s" pool-name="%1$s-Connection-Pool"/>
            """;

    private static final String DESTINATION = """
            <admin-object-resource jndi-name="%s" res-adapter="jmsra" res-type="jakarta.jms.%s">
              <property name="Name" value="%s"/>
            </admin-object-resource>
            """;

    private int laterResources;
    private int brokerPort;
    private Path scratch;
    private boolean remoteBeanTried;

    @Override
    public String ownProvider() {
        return "Eclipse";
    }

    @Override
    public String xaFactory() {
        return "jms/factory";
    }

    @Override
    public String transactionManager() {
        return "java:appserver/TransactionManager";
    }

    @Override
    public void configure(AppServer server) throws IOException {
        brokerPort = ((Payara) server).enableBroker();
        // The control recovers a branch on OpenMQ.
        String xml = Files.readString(server.configuration());
        Files.writeString(
                server.configuration(), xml.replaceFirst("<transaction-service ", "$0automatic-recovery=\"true\" "));

        addFactory(server, "jms/factory", "ConnectionFactory", "ReconnectEnabled", "true");
        addFactory(server, "jms/queues", "QueueConnectionFactory", "ReconnectAttempts", "2");
        addFactory(server, "jms/topics", "TopicConnectionFactory", "AddressListIterations", "1");
        addFactory(server, "jms/subscriber", "TopicConnectionFactory", "ClientId", "reader");
        addResource(server, CONFIGURED_QUEUE, DESTINATION.formatted(CONFIGURED_QUEUE, "Queue", "incoming"));
        addResource(server, "jms/mapped", DESTINATION.formatted("jms/mapped", "Queue", "Mapped"));
        addResource(server, "jms/linked", DESTINATION.formatted("jms/linked", "Queue", "Linked"));
        addResource(server, "jms/headlines", DESTINATION.formatted("jms/headlines", "Topic", "Headlines"));
    }

    @Override
    public void extend(WebArchive application) {
        application.addClasses(MappedBean.class, DescribedBean.class, BulkServlet.class, LenientServlet.class);
        application.addAsWebInfResource(new StringAsset(beansDescriptor()), "ejb-jar.xml");
        for (String descriptor : List.of("glassfish-ejb-jar.xml", "payara-resources.xml")) {
            application.addAsWebInfResource("payara/" + descriptor, descriptor);
        }
    }

    @Override
    public void deployOthers(AppServer server, Path directory) {
        scratch = directory;
    }

    @Override
    public void check(Shop shop, String provider) throws IOException {
        for (String factory : List.of("jms/factory", "jms/queues", "jms/topics", "java:app/jms/scopedFactory")) {
            shop.checkFactory(factory, provider);
        }
        shop.checkBean("jms/mapped", MappedBean.class);
        for (String destination :
                List.of("named Physical", "java:app/jms/scoped", "named Defined", "jms/headlines", "named Linked")) {
            shop.checkBean(destination, DescribedBean.class);
        }

        shop.server().get("/shop/bulk");
        assertThat(shop.receive("named bulk", BulkServlet.MESSAGES)).isEqualTo("0, 1, 2, 3, 4, 5, 6, 7, 8, 9");

        assertThat(shop.server().get("/shop/lenient")).isEqualTo("heard");

        checkLaterResources(shop, provider);
        if (provider.equals("Lanner")) {
            checkSubscription(shop.server());
            checkRemoteBeanFails(shop.server());
        }
    }

    private String beansDescriptor() {
        try (InputStream in = PayaraIdioms.class.getResourceAsStream("/payara/ejb-jar.xml")) {
            return new String(in.readAllBytes(), UTF_8).replace("BROKER_PORT", String.valueOf(brokerPort));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void checkRemoteBeanFails(AppServer server) {
        if (!remoteBeanTried) {
            remoteBeanTried = true;
            WebArchive remote =
                    ShrinkWrap.create(WebArchive.class, "remote.war").addClass(RemoteBean.class);
            assertThatThrownBy(() -> Shop.deploy(server, remote, scratch)).hasMessageContaining("remote.war failed");
            server.awaitOutput("The addressList of the bean RemoteBean has mq://localhost:1/");
        }
    }

    /** Each call adds a pair, and checks the last call's too, which may have been made under the other provider. */
    private void checkLaterResources(Shop shop, String provider) throws IOException {
        int added = ++laterResources;
        Payara payara = (Payara) shop.server();
        payara.createJmsResource("jms/laterFactory" + added, "ConnectionFactory", "UserName=guest:Password=guest");
        payara.createJmsResource("jms/laterQueue" + added, "Queue", "Name=Later" + added);
        for (int pair = Math.max(1, added - 1); pair <= added; pair++) {
            shop.checkFactory("jms/laterFactory" + pair, provider);
            shop.checkJoinsTransactions("jms/laterFactory" + pair, "jms/laterQueue" + pair);
        }
    }

    private static void checkSubscription(AppServer server) {
        try (QueueManager manager = Lanner.connect("local:" + server.dataDirectory())) {
            assertThat(new Operator(manager).statuses())
                    .filteredOn(status -> status.name().contains("reader"))
                    .singleElement()
                    .satisfies(subscription -> {
                        assertThat(subscription.name()).contains("Headlines", "digest");
                        assertThat(subscription.consumers()).isEqualTo(1);
                    });
        }
    }

    private static void addFactory(AppServer server, String name, String type, String property, String value)
            throws IOException {
        addResource(server, name, FACTORY.formatted(name, type, property, value));
    }

    private static void addResource(AppServer server, String name, String xml) throws IOException {
        server.reconfigure("</resources>", xml + "</resources>");
        server.reconfigure("</server>", "<resource-ref ref=\"" + name + "\"/></server>");
    }
}
