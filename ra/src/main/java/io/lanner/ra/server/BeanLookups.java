package io.lanner.ra.server;

import jakarta.resource.ResourceException;
import jakarta.resource.spi.InvalidPropertyException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * JNDI as a bean sees it, for any thread. Only the deploying thread can look up the application's own names, so those are
 * read at once. They change only with a new deployment, and so with a new activation.
 */
public final class BeanLookups {
    private static final Pattern APPLICATIONS_OWN = Pattern.compile("java:(app|module|comp)/");

    private record Answer(@Nullable Object found, @Nullable ResourceException refusal) {}

    private final Map<String, Answer> applicationsOwn = new HashMap<>();
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    /** Runs on the deploying thread, and takes every name that will be asked for. */
    public BeanLookups(@Nullable String... names) {
        for (String name : names) {
            if (name != null && APPLICATIONS_OWN.matcher(name).lookingAt()) {
                applicationsOwn.put(name, lookUp(name));
            }
        }
    }

    /** Returns what a name is bound to. A definition that the adapter has refused does not pass for a missing one. */
    public Optional<Object> find(String name) throws InvalidPropertyException {
        Answer answer = applicationsOwn.containsKey(name) ? applicationsOwn.get(name) : lookUp(name);
        if (answer.refusal() != null) {
            throw new InvalidPropertyException(
                    "JNDI cannot give '" + name + "'. " + answer.refusal().getMessage(), answer.refusal());
        }
        return Optional.ofNullable(answer.found());
    }

    @SuppressWarnings("BanJNDI") // The name comes from the deployment, not from a message.
    private Answer lookUp(String name) {
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return new Answer(InitialContext.doLookup(name), null);
        } catch (NamingException e) {
            return new Answer(null, refusalIn(e));
        } catch (RuntimeException e) {
            return new Answer(null, new ResourceException(e.toString(), e));
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    private static @Nullable ResourceException refusalIn(@Nullable Throwable failure) {
        if (failure == null) {
            return null;
        }
        return failure instanceof ResourceException refusal ? refusal : refusalIn(failure.getCause());
    }
}
