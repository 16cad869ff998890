package io.lanner.it.others;

import static io.lanner.it.server.AppServer.replace;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.it.others.app.FactoryNamingBean;
import io.lanner.it.others.app.OrderRelay;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.Payara;
import io.lanner.it.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** As shipped, GlassFish listens on every interface, so that is changed before its first boot. */
class GlassFishIT extends ExampleOnServer {
    private static final int ADMIN = 4848;
    private static final int BROKER = 7676;
    private static final int[] PORTS = {8181, ADMIN, 3700, 3820, 3920, 8686, BROKER};

    /** GlassFish would add this by itself with the host {@code localhost}, which it takes to mean every interface. */
    private static final String BROKER_ON_LOOPBACK = """
            <jms-service type="EMBEDDED" default-jms-host="own"><jms-host name="own" host="127.0.0.1" port="%d"/></jms-service>
            """.formatted(BROKER);

    private final Path home = TARGET.resolve("glassfish7");
    private final Path domain = directory.resolve("domain1");
    private final int offset = AppServer.freeOffset(PORTS);

    @Override
    void configure() throws IOException {
        AppServer.copyTree(home.resolve("glassfish/domains/domain1"), domain);
        Path configuration = domain.resolve("config/domain.xml");
        String xml = Files.readString(configuration);
        xml = replace(xml, "address=\"0.0.0.0\"", "address=\"127.0.0.1\"");
        xml = replace(xml, "<network-listener port=", "<network-listener address=\"127.0.0.1\" port=");
        xml = replace(xml, "<config name=\"server-config\">", "<config name=\"server-config\">" + BROKER_ON_LOOPBACK);
        xml = Payara.addDefaultFactory(xml);
        List<String> options = new ArrayList<>(AppServer.QUICK_START);
        options.add("-Dimq.hostname=127.0.0.1");
        options.add(transactionManagerOption("java:appserver/TransactionManager"));
        for (String option : options) {
            xml = Payara.addJvmOption(xml, option);
        }
        xml = replace(xml, "port=\"8080\"", "port=\"" + port + "\"");
        for (int usual : PORTS) {
            xml = replace(xml, "port=\"" + usual + "\"", "port=\"" + (usual + offset) + "\"");
        }
        Files.writeString(configuration, xml);
        Files.writeString(directory.resolve("setup"), fromManual("the file `setup`"));
    }

    @Override
    ProcessBuilder command() {
        return asadmin("start-domain", "--verbose", "--domaindir", directory.toString(), "domain1");
    }

    @Override
    void awaitExample(ServerProcess launched, boolean firstBoot) throws IOException {
        launched.awaitOutput("startup time");
        if (firstBoot) {
            // It goes on after a command that fails, and reports success.
            assertThat(ServerProcess.run(asadmin("multimode", "--file", "setup")))
                    .doesNotContain("failed");
        }
    }

    @Override
    Path dataDirectory() {
        return domain.resolve("lanner");
    }

    @Override
    Class<? extends OrderRelay> beanThatNamesLanner() {
        return FactoryNamingBean.class;
    }

    private ProcessBuilder asadmin(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                home.resolve("bin/asadmin").toString(), "--host", "127.0.0.1", "--port", "" + (ADMIN + offset));
        command.command().addAll(List.of(arguments));
        command.environment().put("AS_JAVA", JDK.toString());
        return command.directory(directory.toFile());
    }
}
