package io.lanner.it.others;

import io.lanner.it.server.AppServer;
import io.lanner.it.server.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** TomEE's container, embedded in {@link OpenEjbHost}. */
class OpenEjbIT extends ExampleOnServer {
    @Override
    void configure() throws IOException {
        Path apps = Files.createDirectories(directory.resolve("apps"));
        Files.move(directory.resolve("lanner.rar"), apps.resolve("lanner.rar"));
        Path conf = Files.createDirectories(directory.resolve("conf"));
        Files.writeString(conf.resolve("tomee.xml"), fromManual("this `conf/tomee.xml`"));
        // The embedded container takes beans from a jar, and not from a WAR.
        WebArchive war = ShrinkWrap.createFromZipFile(
                WebArchive.class, directory.resolve("orders.war").toFile());
        JavaArchive jar = ShrinkWrap.create(JavaArchive.class).addClass(OpenEjbHost.class);
        war.getContent(path -> path.get().matches("/WEB-INF/.*\\.(class|xml)"))
                .forEach((path, file) -> jar.add(
                        file.getAsset(),
                        path.get().replace("/WEB-INF/classes/", "/").replace("/WEB-INF/", "/META-INF/")));
        jar.as(ZipExporter.class).exportTo(directory.resolve("orders.jar").toFile());
    }

    @Override
    ProcessBuilder command() {
        List<String> command = new ArrayList<>(List.of(JDK.resolve("bin/java").toString()));
        command.addAll(AppServer.QUICK_START);
        command.addAll(List.of(
                "-Dopenejb.configuration=conf/tomee.xml",
                "-Dcatalina.base=" + directory,
                transactionManagerOption("java:comp/TransactionManager"),
                "-classpath",
                "orders.jar" + File.pathSeparator + TARGET.resolve("openejb") + File.separator + "*",
                OpenEjbHost.class.getName(),
                Integer.toString(port)));
        return new ProcessBuilder(command);
    }

    @Override
    void awaitExample(ServerProcess launched, boolean firstBoot) {
        launched.awaitOutput(OpenEjbHost.READY);
    }

    @Override
    Path dataDirectory() {
        return directory.resolve("lanner");
    }
}
