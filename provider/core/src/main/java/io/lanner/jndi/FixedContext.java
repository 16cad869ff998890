package io.lanner.jndi;

import io.lanner.jms.message.LannerQueue;
import io.lanner.jms.message.LannerTopic;
import jakarta.jms.JMSRuntimeException;
import java.util.Hashtable;
import java.util.Map;
import java.util.function.Function;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.Name;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.OperationNotSupportedException;

/**
 * Looks up fixed names. It extends {@code InitialContext} because that passes every other operation to one method,
 * which refuses it. Closing it closes no factory: applications go on using what they looked up.
 */
@SuppressWarnings("BanJNDI") // Nothing here reaches a directory, or deserializes.
final class FixedContext extends InitialContext {
    private static final Map<String, Function<String, Object>> DYNAMIC =
            Map.of("dynamicQueues", LannerQueue::new, "dynamicTopics", LannerTopic::new);

    private final Map<String, Object> bindings;
    private final Hashtable<?, ?> environment;

    FixedContext(Map<String, Object> bindings, Hashtable<?, ?> environment) throws NamingException {
        super(true);
        this.bindings = bindings;
        this.environment = environment;
    }

    static Object make(String key, Function<String, Object> maker, String value) throws NamingException {
        try {
            return maker.apply(value);
        } catch (JMSRuntimeException e) {
            NamingException wrong = new ConfigurationException(key + " is wrong. " + e.getMessage());
            wrong.setRootCause(e);
            throw wrong;
        }
    }

    @Override
    public Object lookup(String name) throws NamingException {
        Object bound = name.isEmpty() ? this : bindings.get(name);
        if (bound != null) {
            return bound;
        }
        String[] folderAndName = name.split("/", 2);
        Function<String, Object> maker = DYNAMIC.get(folderAndName[0]);
        if (maker != null && folderAndName.length == 2) {
            return make(name, maker, folderAndName[1]);
        }
        throw new NameNotFoundException("'" + name + "' is not bound. The environment binds " + bindings.keySet()
                + "; add connectionFactory." + name + ", queue." + name + " or topic." + name + " to it.");
    }

    @Override
    public Object lookup(Name name) throws NamingException {
        return lookup(name.toString());
    }

    @Override
    public Hashtable<?, ?> getEnvironment() {
        return environment;
    }

    @Override
    public String getNameInNamespace() {
        return "";
    }

    @Override
    protected Context getDefaultInitCtx() throws NamingException {
        throw new OperationNotSupportedException("Lanner's context only looks up the names in its environment.");
    }

    @Override
    protected Context getURLOrDefaultInitCtx(String name) throws NamingException {
        return getDefaultInitCtx();
    }

    @Override
    protected Context getURLOrDefaultInitCtx(Name name) throws NamingException {
        return getDefaultInitCtx();
    }
}
