package io.lanner.it.migration;

import io.lanner.it.server.AppServer;
import io.lanner.it.shop.ArchiveBean;
import io.lanner.it.shop.DlqBean;
import io.lanner.it.shop.FailingBean;
import io.lanner.it.shop.Stall;
import io.lanner.it.shop.UnboundBean;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** WildFly's JNDI names, its broker's configuration, and {@code *-jms.xml} in a WAR, in an EAR and alone. */
final class WildFlyIdioms implements Idioms {
    /** With these sizes the broker pages all but the first of the parked messages. */
    private static final String BROKER = """
            <address-setting name="jms.queue.failing.#" max-delivery-attempts="2"/>
            <address-setting name="jms.queue.parked" max-size-bytes="2" page-size-bytes="1"/>
            <jms-queue name="incoming" entries="jms/queue/incoming java:jboss/exported/jms/queue/incoming"/>
            <jms-queue name="nowhere" entries="jms/queue/elsewhere"/>
            <jms-queue name="$odd `name`, &quot;quoted&quot; größer" entries="java:/jms/queue/odd"/>
            """;

    private static final String JMS_XML = """
            <messaging-deployment xmlns="urn:jboss:messaging-activemq-deployment:1.0">
              <server>
                <jms-destinations>
                  <jms-queue name="%1$s"><entry name="queue/%1$s"/><durable>true</durable></jms-queue>
                </jms-destinations>
              </server>
            </messaging-deployment>
            """;

    private static final String TIED_BEAN = """
            <jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
                           xmlns:r="urn:resource-adapter-binding:2.0" version="4.0">
              <assembly-descriptor>
                <r:resource-adapter-binding>
                  <ejb-name>ConfiguredBean</ejb-name>
                  <r:resource-adapter-name>activemq-ra</r:resource-adapter-name>
                </r:resource-adapter-binding>
              </assembly-descriptor>
            </jboss:ejb-jar>
            """;

    @Override
    public String ownProvider() {
        return "ActiveMQ";
    }

    @Override
    public String xaFactory() {
        return "java:/JmsXA";
    }

    @Override
    public String transactionManager() {
        return "java:jboss/TransactionManager";
    }

    @Override
    public void configure(AppServer server) throws IOException {
        String next = "<jms-queue name=\"ExpiryQueue\"";
        server.reconfigure(next, BROKER + next);
    }

    @Override
    public void extend(WebArchive application) {
        application
                .addClasses(UnboundBean.class, ArchiveBean.class, FailingBean.class, DlqBean.class)
                .addAsWebInfResource(new StringAsset(JMS_XML.formatted("inWar")), "shop-jms.xml")
                .addAsWebInfResource(new StringAsset(TIED_BEAN), "jboss-ejb3.xml");
    }

    @Override
    public void deployOthers(AppServer server, Path directory) throws IOException {
        server.deploy(Files.writeString(directory.resolve("alone-jms.xml"), JMS_XML.formatted("alone")));
        Shop.deploy(
                server,
                ShrinkWrap.create(EnterpriseArchive.class, "mall.ear")
                        .addAsModule(
                                ShrinkWrap.create(WebArchive.class, "stall.war").addClass(Stall.class))
                        .addAsManifestResource(new StringAsset(JMS_XML.formatted("inEar")), "mall-jms.xml"),
                directory);
    }

    @Override
    public void check(Shop shop, String provider) throws IOException {
        shop.checkFactory("java:/JmsXA", provider);
        shop.checkFactory("java:jboss/DefaultJMSConnectionFactory", provider);
        shop.checkOutsideTransactions("java:/ConnectionFactory", provider);
        shop.checkJoinsTransactions("xa-session java:/JmsXA", Shop.SHARED);
        shop.checkJoinsTransactions("xa-context java:/JmsXA", Shop.SHARED);
        for (String queue :
                List.of("queue/inWar", "queue/inEar", "queue/alone", "java:global/jms/stall", "java:/jms/queue/odd")) {
            shop.checkJoinsTransactions("java:/JmsXA", queue);
        }
        shop.checkBean("named nowhere", UnboundBean.class);
        shop.checkBean("java:app/jms/minutes", ArchiveBean.class);
        shop.checkBean("java:app/jms/failing", DlqBean.class);
    }
}
