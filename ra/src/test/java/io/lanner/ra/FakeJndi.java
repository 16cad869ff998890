package io.lanner.ra;

import java.lang.reflect.Proxy;
import java.util.Hashtable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.spi.InitialContextFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** JNDI for one test. As in a server, only the deploying thread sees the names under {@code java:app}. */
public final class FakeJndi implements InitialContextFactory, BeforeEachCallback, AfterEachCallback {
    private static final Map<String, Object> BOUND = new ConcurrentHashMap<>();
    private static final ThreadLocal<Boolean> DEPLOYING = ThreadLocal.withInitial(() -> false);

    void bind(String name, Object object) {
        BOUND.put(name, object);
        DEPLOYING.set(true);
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        System.setProperty(Context.INITIAL_CONTEXT_FACTORY, FakeJndi.class.getName());
    }

    @Override
    public void afterEach(ExtensionContext test) {
        System.clearProperty(Context.INITIAL_CONTEXT_FACTORY);
        BOUND.clear();
    }

    @Override
    public Context getInitialContext(Hashtable<?, ?> environment) {
        return (Context) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Context.class}, (proxy, method, arguments) -> {
                    String name = (String) arguments[0];
                    if (!BOUND.containsKey(name) || (name.startsWith("java:app/") && !DEPLOYING.get())) {
                        throw new NameNotFoundException(name);
                    }
                    return BOUND.get(name);
                });
    }
}
