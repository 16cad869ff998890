package io.lanner.payara;

import static com.sun.appserv.connectors.internal.api.ConnectorConstants.JMS_DESTINATION_DEFINITION_JNDINAME_PREFIX;
import static com.sun.appserv.connectors.internal.api.ConnectorConstants.RESOURCE_JNDINAME_PREFIX;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.glassfish.api.naming.NamingObjectProxy;
import org.glassfish.resourcebase.resources.api.ResourceInfo;
import org.jspecify.annotations.Nullable;

/** What JNDI holds for a queue or a topic that was defined for OpenMQ. The first lookup makes Lanner's. Thread-safe. */
final class DestinationBinding implements NamingObjectProxy {
    private static final String FACTORY = "lanner/ConnectionFactory";

    /** Payara binds a definition under this, its application, module and component as far as they apply, and its name. */
    private static final String DEFINITIONS = RESOURCE_JNDINAME_PREFIX + JMS_DESTINATION_DEFINITION_JNDINAME_PREFIX;

    private static final Pattern SCOPED_NAME = Pattern.compile("(.*?)java:\\w+/(?:env/)?(.+)");

    private final String kind;
    private final Map<String, String> request = new HashMap<>();
    private @Nullable Object destination;

    DestinationBinding(ResourceInfo resource, String type, Properties given) {
        kind = type.endsWith("Topic") ? "topic" : "queue";
        given.stringPropertyNames().stream()
                .filter(name -> !given.getProperty(name).isBlank())
                .forEach(name -> request.put(name, given.getProperty(name)));
        request.put("lanner.foreign", "");
        if (resource.getName().startsWith(DEFINITIONS)) {
            describeDefinition(resource.getName().substring(DEFINITIONS.length()));
        } else {
            Matcher scoped = SCOPED_NAME.matcher(resource.getName());
            describe(
                    resource.getApplicationName(),
                    resource.getModuleName(),
                    scoped.matches() ? scoped.group(2) : resource.getName());
        }
    }

    @Override
    @SuppressWarnings("BanJNDI") // The name is a constant.
    public synchronized Object create(Context context) throws NamingException {
        if (destination == null) {
            destination = Definer.of(InitialContext.doLookup(FACTORY)).define(kind, request);
        }
        return destination;
    }

    /** Leaves the component out, since its id changes with each deployment. */
    private void describeDefinition(String name) {
        Matcher scoped = SCOPED_NAME.matcher(name);
        boolean hasScope = scoped.matches();
        String[] owners = (hasScope ? scoped.group(1) : name).split("/", -1);
        describe(
                owners[0],
                owners.length > 1 ? owners[1] : null,
                hasScope ? scoped.group(2) : owners[owners.length - 1]);
    }

    /** Lanner makes a name from these for a destination that has none. */
    private void describe(@Nullable String application, @Nullable String module, String path) {
        if (application != null) {
            // A version follows the colon.
            request.put("lanner.application", application.replaceFirst(":.*", ""));
        }
        if (module != null) {
            request.put("lanner.module", module.replaceFirst(":.*", ""));
        }
        request.put("lanner.path", path);
    }
}
