package io.lanner.ra;

import jakarta.resource.spi.ResourceAdapterInternalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Works out which queue manager an adapter uses. */
final class AdapterUrl {
    private static final String PROPERTY = "lanner.url";
    private static final String VARIABLE = "LANNER_URL";
    private static final String FILE_VARIABLE = "LANNER_URL_FILE";

    /** Where WildFly and Payara keep their data. */
    private static final List<String> DATA_DIRECTORY_PROPERTIES =
            List.of("jboss.server.data.dir", "com.sun.aas.instanceRoot");

    private AdapterUrl() {}

    /** Returns the adapter's own URL, or else the system property's, the environment's or an embedded manager's. */
    static String choose(String own, Properties system, Map<String, String> environment)
            throws ResourceAdapterInternalException {
        String configured = own.isEmpty() ? system.getProperty(PROPERTY, "") : own;
        if (!configured.isBlank()) {
            return configured;
        }
        String url = environment.getOrDefault(VARIABLE, "").strip();
        String file = environment.getOrDefault(FILE_VARIABLE, "");
        if (file.isBlank()) {
            return url.isEmpty() ? embedded(system) : url;
        }
        if (!url.isEmpty()) {
            throw cannotStart("Both " + VARIABLE + " and " + FILE_VARIABLE + " are set. Keep one.");
        }
        return read(Path.of(file));
    }

    /** A secret that has not arrived must fail the start, or messages would go to an embedded manager instead. */
    private static String read(Path file) throws ResourceAdapterInternalException {
        String problem = FILE_VARIABLE + " names " + file + ", which ";
        String url;
        try {
            url = Files.readString(file).strip();
        } catch (IOException e) {
            throw cannotStart(problem + "cannot be read: " + e);
        }
        if (url.lines().count() != 1) {
            throw cannotStart(problem + "must hold one line, the URL.");
        }
        return url;
    }

    private static String embedded(Properties system) throws ResourceAdapterInternalException {
        for (String property : DATA_DIRECTORY_PROPERTIES) {
            String directory = system.getProperty(property);
            if (directory != null) {
                checkPermanent(Path.of(directory));
                return "embedded:" + Path.of(directory, "lanner");
            }
        }
        throw cannotStart("It does not know this server's data directory. Set the adapter's url property, the system"
                + " property " + PROPERTY + " or the variable " + VARIABLE + " to embedded:DIRECTORY.");
    }

    /** Payara Micro makes a new root directory at each start unless it is given one. */
    private static void checkPermanent(Path directory) throws ResourceAdapterInternalException {
        if (String.valueOf(directory.getFileName()).matches("payaramicro-.*tmp")) {
            throw cannotStart(directory
                    + " is a temporary directory, so messages would not survive a restart. Start Payara Micro with"
                    + " --rootdir, or set the system property " + PROPERTY + " to embedded:DIRECTORY.");
        }
    }

    private static ResourceAdapterInternalException cannotStart(String reason) {
        return new ResourceAdapterInternalException("Lanner cannot start. " + reason);
    }
}
