package io.lanner.jndi;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import io.lanner.jms.message.LannerTopic;
import java.util.Hashtable;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;

/**
 * Makes a read-only context from its environment, which is usually {@code jndi.properties}. It takes the keys that
 * Artemis and ActiveMQ Classic take.
 *
 * <pre>
 * java.naming.factory.initial=io.lanner.jndi.LannerInitialContextFactory
 * java.naming.provider.url=embedded:data?autoCreate=true
 * connectionFactory.Audit=embedded:audit
 * queue.jms/Orders=orders
 * topic.jms/Prices=prices
 * </pre>
 */
public final class LannerInitialContextFactory implements InitialContextFactory {
    private static final String FACTORY_NAMES = "connectionFactoryNames";
    private static final String DEFAULT_FACTORY_NAMES =
            "ConnectionFactory,XAConnectionFactory,QueueConnectionFactory,TopicConnectionFactory";
    private static final Map<String, Function<String, Object>> MAKERS = Map.of(
            "connectionFactory", LannerConnectionFactory::new, "queue", LannerQueue::new, "topic", LannerTopic::new);

    @Override
    public Context getInitialContext(Hashtable<?, ?> environment) throws NamingException {
        Map<String, Object> bindings = new TreeMap<>();
        Object url = environment.get(Context.PROVIDER_URL);
        if (url != null) {
            Object factory = FixedContext.make(Context.PROVIDER_URL, LannerConnectionFactory::new, url.toString());
            for (String name : Objects.toString(environment.get(FACTORY_NAMES), DEFAULT_FACTORY_NAMES)
                    .split(",", -1)) {
                bindings.put(name.strip(), factory);
            }
        }
        for (Map.Entry<?, ?> entry : environment.entrySet()) {
            String key = entry.getKey().toString();
            String[] kindAndName = key.split("\\.", 2);
            Function<String, Object> maker = MAKERS.get(kindAndName[0]);
            if (maker != null && kindAndName.length == 2) {
                bindings.put(
                        kindAndName[1],
                        FixedContext.make(key, maker, entry.getValue().toString()));
            }
        }
        return new FixedContext(bindings, environment);
    }
}
