package io.lanner.ra.server;

import io.lanner.config.UrlParameters;
import io.lanner.support.Variables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Works out which queue manager an adapter uses. */
public final class AdapterUrl {
    private static final String PROPERTY = "lanner.url";

    /** Where WildFly, Payara or GlassFish, Open Liberty and TomEE keep their data. Payara sets TomEE's too. */
    private static final List<String> DATA_DIRECTORY_PROPERTIES =
            List.of("jboss.server.data.dir", "com.sun.aas.instanceRoot", "server.output.dir", "catalina.base");

    private AdapterUrl() {}

    /** Returns the adapter's own URL, or else the system property's, the environment's or an embedded manager's. */
    public static String choose(String own, Properties system, Map<String, String> environment) {
        String configured = own.isEmpty() ? system.getProperty(PROPERTY, "") : own;
        if (!configured.isBlank()) {
            return configured;
        }
        return Variables.url(environment).orElseGet(() -> embedded(system));
    }

    private static String embedded(Properties system) {
        for (String property : DATA_DIRECTORY_PROPERTIES) {
            String directory = system.getProperty(property);
            if (directory != null) {
                checkPermanent(Path.of(directory));
                Path data = Path.of(directory, "lanner");
                checkNotUnpacked(data);
                return UrlParameters.urlOf("embedded:", data);
            }
        }
        throw new IllegalStateException(
                "It does not know this server's data directory. Set the adapter's url property, the system"
                        + " property " + PROPERTY + " or the variable " + Variables.URL + " to embedded:DIRECTORY.");
    }

    /** Payara Micro and an embedded TomEE make a new directory at each start unless they are given one. */
    private static void checkPermanent(Path directory) {
        if (String.valueOf(directory.getFileName()).matches("payaramicro-.*tmp|apache-tomee\\d+-home")) {
            throw new IllegalStateException(directory
                    + " is a temporary directory, so messages would not survive a restart. Give the server one of its"
                    + " own, as Payara Micro's --rootdir does, or set the system property " + PROPERTY
                    + " to embedded:DIRECTORY.");
        }
    }

    /** TomEE unpacks {@code lanner.rar} into {@code lanner} beside it, and deletes that directory at an upgrade. */
    private static void checkNotUnpacked(Path data) {
        if (Files.exists(data.resolve("META-INF/ra.xml"))) {
            throw new IllegalStateException("The server has unpacked the adapter into " + data
                    + ", and would delete messages there at an upgrade. Move lanner.rar to another directory, such as"
                    + " apps, and remove the jars and META-INF that were unpacked.");
        }
    }
}
