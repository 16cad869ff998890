package io.lanner.it.clients;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jndi.LannerInitialContextFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import javax.naming.Context;
import javax.naming.NamingException;
import org.objectweb.jtests.jms.admin.Admin;

/** Gives the Joram tests their factories and destinations, through Lanner's own JNDI context. */
public final class JoramAdmin implements Admin {
    private static final List<LannerConnectionFactory> FACTORIES = new ArrayList<>();
    private static String url;

    private final Map<String, String> environment = new HashMap<>();

    static void useManager(String managerUrl) {
        url = managerUrl;
    }

    static void closeFactories() {
        FACTORIES.forEach(LannerConnectionFactory::close);
        FACTORIES.clear();
    }

    @Override
    public String getName() {
        return "Lanner";
    }

    @Override
    @SuppressWarnings({"BanJNDI", "JdkObsolete"}) // The context is Lanner's own.
    public Context createContext() throws NamingException {
        Context context = new LannerInitialContextFactory().getInitialContext(new Hashtable<>(environment));
        for (String key : environment.keySet()) {
            if (context.lookup(key.substring(key.indexOf('.') + 1)) instanceof LannerConnectionFactory factory) {
                FACTORIES.add(factory);
            }
        }
        return context;
    }

    @Override
    public void createConnectionFactory(String name) {
        environment.put("connectionFactory." + name, url);
    }

    @Override
    public void createQueueConnectionFactory(String name) {
        createConnectionFactory(name);
    }

    @Override
    public void createTopicConnectionFactory(String name) {
        createConnectionFactory(name);
    }

    @Override
    public void createQueue(String name) {
        environment.put("queue." + name, name);
    }

    @Override
    public void createTopic(String name) {
        environment.put("topic." + name, name);
    }

    // Each test has a queue manager of its own, so there is nothing to delete, start or stop.

    @Override
    public void deleteQueue(String name) {}

    @Override
    public void deleteTopic(String name) {}

    @Override
    public void deleteConnectionFactory(String name) {}

    @Override
    public void deleteQueueConnectionFactory(String name) {}

    @Override
    public void deleteTopicConnectionFactory(String name) {}

    @Override
    public void startServer() {}

    @Override
    public void stopServer() {}

    @Override
    public void start() {}

    @Override
    public void stop() {}
}
