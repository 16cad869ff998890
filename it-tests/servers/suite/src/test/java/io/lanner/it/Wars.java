package io.lanner.it;

import io.lanner.it.app.RecordingListener;
import io.lanner.it.app.Sender;
import io.lanner.it.app.Sightings;
import io.lanner.it.app.XaTrace;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.Manual;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Builds the tests' applications. Each is one WAR for both servers. */
final class Wars {
    private static final Path EXAMPLE_DESCRIPTORS =
            Path.of(System.getProperty("lanner.root"), "examples/orders/src/main/webapp/WEB-INF");

    /** WildFly needs this to use a class of another deployment, as a resource definition does the RAR's. */
    private static final String SEE_A_DEPLOYMENT = """
            <jboss-deployment-structure>
              <deployment><dependencies><module name="deployment.%s"/></dependencies></deployment>
            </jboss-deployment-structure>
            """;

    /** WildFly needs this for the factory's name to work in {@code @Resource}. */
    private static final String NAME_THE_FACTORY = """
            <jboss-web>
              <resource-ref>
                <res-ref-name>lanner/ConnectionFactory</res-ref-name>
                <res-type>jakarta.jms.ConnectionFactory</res-type>
                <lookup-name>java:/lanner/ConnectionFactory</lookup-name>
              </resource-ref>
            </jboss-web>
            """;

    private Wars() {}

    static WebArchive of(String name, Class<?>... beans) {
        return ShrinkWrap.create(WebArchive.class, name + ".war")
                .addClasses(Sender.class, Sightings.class, RecordingListener.class, XaTrace.class)
                .addClasses(beans)
                .addAsWebInfResource(EXAMPLE_DESCRIPTORS.resolve("beans.xml").toFile())
                .addAsWebInfResource(new StringAsset(Manual.adapterBinding()), "jboss-ejb3.xml");
    }

    /** Puts the RAR and an application in one archive. Within it, the adapter's name starts with a hash. */
    static EnterpriseArchive ear(String name, Class<?>... beans) {
        String binding = Manual.adapterBinding().replace(">lanner.rar<", ">#lanner.rar<");
        WebArchive war = of(name, beans);
        war.delete("WEB-INF/jboss-ejb3.xml");
        war.addAsWebInfResource(new StringAsset(binding), "jboss-ejb3.xml");
        return ShrinkWrap.create(EnterpriseArchive.class, name + ".ear")
                .addAsModule(AppServer.ADAPTER.toFile())
                .addAsModule(war);
    }

    static WebArchive seeingTheAdapter(String name, Class<?>... beans) {
        return of(name, beans)
                .addAsWebInfResource(new StringAsset(NAME_THE_FACTORY), "jboss-web.xml")
                .addAsWebInfResource(seeing("lanner.rar"), "jboss-deployment-structure.xml");
    }

    static WebArchive seeingTheDriver(String name, Class<?>... beans) {
        return of(name, beans).addAsWebInfResource(seeing(Drivers.TRIPPING), "jboss-deployment-structure.xml");
    }

    /** Writes an archive into a directory, and returns its file. */
    static Path export(WebArchive war, Path directory) {
        Path file = directory.resolve(war.getName());
        war.as(ZipExporter.class).exportTo(file.toFile());
        return file;
    }

    private static StringAsset seeing(String deployment) {
        return new StringAsset(SEE_A_DEPLOYMENT.formatted(deployment));
    }
}
