package io.lanner.it.others;

import static io.lanner.it.server.AppServer.replace;

import io.lanner.it.others.app.Faults;
import io.lanner.it.others.app.NamingBean;
import io.lanner.it.others.app.OrderRelay;
import io.lanner.it.server.AppServer;
import io.lanner.it.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

class OpenLibertyIT extends ExampleOnServer {
    private static final String SECOND_BEAN = """
            <jmsQueue id="%1$s" jndiName="jms/%1$s"><properties.lanner name="%1$s"/></jmsQueue>
            <jmsActivationSpec id="orders/%2$s"><properties.lanner/></jmsActivationSpec>
            """.formatted(OrderRelay.QUEUE, NamingBean.class.getSimpleName());

    private final Path home = directory.resolve("servers/shop");

    @Override
    void configure() throws IOException {
        Files.createDirectories(home);
        Files.move(directory.resolve("lanner.rar"), home.resolve("lanner.rar"));
        Files.move(directory.resolve("orders.war"), home.resolve("orders.war"));
        Files.copy(TARGET.resolve("h2.jar"), home.resolve("h2.jar"));
        String xml = replace(fromManual("this `server.xml`"), "9080", Integer.toString(port));
        Files.writeString(home.resolve("server.xml"), replace(xml, "</server>", SECOND_BEAN + "</server>"));
        List<String> options = new ArrayList<>(AppServer.QUICK_START);
        options.add(transactionManagerOption(Faults.IN_LIBERTYS_FACTORY));
        Files.write(home.resolve("jvm.options"), options);
    }

    @Override
    ProcessBuilder command() {
        ProcessBuilder command =
                new ProcessBuilder(TARGET.resolve("wlp/bin/server").toString(), "run", "shop");
        command.environment().put("JAVA_HOME", JDK.toString());
        command.environment().put("WLP_USER_DIR", directory.toString());
        return command;
    }

    @Override
    void awaitExample(ServerProcess launched, boolean firstBoot) {
        launched.awaitOutput("Application orders started");
        launched.awaitOutput("is ready to run");
    }

    @Override
    Path dataDirectory() {
        return home.resolve("lanner");
    }
}
