package io.lanner.it.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.server.AppServer;
import io.lanner.it.shop.Arrivals;
import io.lanner.it.shop.ConfiguredBean;
import io.lanner.it.shop.Definitions;
import io.lanner.it.shop.Parcel;
import io.lanner.it.shop.QueueBean;
import io.lanner.it.shop.ShopServlet;
import io.lanner.it.shop.TopicBean;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The application that names no provider, as deployed under one context root. */
record Shop(AppServer server, String root) {
    static final String DEFAULT_FACTORY = "java:comp/DefaultJMSConnectionFactory";
    static final String SHARED = "java:global/jms/stock";

    /** No bean reads it. */
    static final String PARKED = "java:app/jms/parked";

    private static final String DESCRIPTOR = """
            <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
              <jms-connection-factory>
                <name>java:app/jms/described</name>
                <property><name>connectors</name><value>in-vm</value></property>
                <transactional>true</transactional>
              </jms-connection-factory>
              <jms-destination>
                <name>java:app/jms/returns</name>
                <interface-name>jakarta.jms.Queue</interface-name>
              </jms-destination>
            </web-app>
            """;

    /** Returns it with its definitions, but without its beans. */
    static WebArchive withoutBeans(String name) {
        return ShrinkWrap.create(WebArchive.class, name)
                .addClasses(ShopServlet.class, Definitions.class, Arrivals.class, Parcel.class)
                .addClass("io.lanner.it.shop.Halting")
                .setWebXML(new StringAsset(DESCRIPTOR))
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml");
    }

    static WebArchive whole(String name) {
        return withoutBeans(name).addClasses(QueueBean.class, TopicBean.class, ConfiguredBean.class);
    }

    /** Deploys an archive from a scratch directory, and returns its file. */
    static Path deploy(AppServer server, Archive<?> archive, Path directory) throws IOException {
        Path file = directory.resolve(archive.getName());
        archive.as(ZipExporter.class).exportTo(file.toFile(), true);
        server.deploy(file);
        return file;
    }

    /** Asserts that the standard's ways to name a factory or a destination work, and lead to a provider. */
    void checkDefinitions(String provider) throws IOException {
        for (String factory : List.of(DEFAULT_FACTORY, "java:app/jms/factory", "java:app/jms/described")) {
            checkFactory(factory, provider);
        }
        for (String injection : List.of("bare", "injected", "qualified")) {
            checkJoinsTransactions(injection, SHARED);
        }
        checkOutsideTransactions("java:app/jms/outside", provider);
        assertThat(ask("identity", "java:app/jms/identified", "", ""))
                .startsWith(provider)
                .endsWith(" till");
        for (String queue :
                List.of("java:app/jms/returns", "java:app/jms/unnamed", "java:module/jms/unnamed", "named stock")) {
            checkJoinsTransactions(DEFAULT_FACTORY, queue);
        }
    }

    void checkBeans() throws IOException {
        checkBean("java:app/jms/parcels", QueueBean.class);
        checkBean("java:global/jms/news", TopicBean.class);
        checkBean(Idioms.CONFIGURED_QUEUE, ConfiguredBean.class);
    }

    void checkFactory(String factory, String provider) throws IOException {
        checkProvider(factory, provider);
        checkJoinsTransactions(factory, SHARED);
    }

    void checkJoinsTransactions(String factory, String queue) throws IOException {
        assertThat(ask("transactions", factory, queue, ""))
                .as("%s to %s", factory, queue)
                .isEqualTo("committed");
    }

    void checkOutsideTransactions(String factory, String provider) throws IOException {
        checkProvider(factory, provider);
        assertThat(ask("transactions", factory, SHARED, "")).as(factory).isEqualTo("rolled back, committed");
    }

    /** Sends an object of the application's own class, and asserts which bean reads it. */
    void checkBean(String destination, Class<?> bean) throws IOException {
        assertThat(ask("bean", "", destination, "")).as(destination).isEqualTo(bean.getSimpleName());
    }

    void send(String queue, String text) throws IOException {
        ask("send", DEFAULT_FACTORY, queue, text);
    }

    /** Waits for some messages, and returns their texts with commas between. */
    String receive(String queue, int count) throws IOException {
        return ask("receive", "", queue, Integer.toString(count));
    }

    String ask(String action, String factory, String to, String detail) throws IOException {
        return server.get("/%s/%s?factory=%s&to=%s&detail=%s"
                .formatted(root, action, encode(factory), encode(to), encode(detail)));
    }

    private void checkProvider(String factory, String provider) throws IOException {
        assertThat(ask("identity", factory, "", "")).as(factory).startsWith(provider);
    }

    private static String encode(String parameter) {
        return URLEncoder.encode(parameter, UTF_8);
    }
}
