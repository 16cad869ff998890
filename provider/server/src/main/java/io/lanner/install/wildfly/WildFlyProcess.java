package io.lanner.install.wildfly;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a running WildFly was told on its command line, which overrides its configuration. */
record WildFlyProcess(ProcessHandle handle, List<String> arguments) {
    /** Finds nothing where the system hides the arguments, as Windows does and a container's boundary. */
    static Optional<WildFlyProcess> find(Path base) {
        return ProcessHandle.allProcesses()
                .flatMap(process -> process.info().arguments().stream()
                        .map(arguments -> new WildFlyProcess(process, List.of(arguments))))
                .filter(process -> process.runsFrom(base))
                .findAny();
    }

    String configuration() {
        return option("-c").or(() -> option("--server-config")).orElse("standalone.xml");
    }

    Map<String, String> systemProperties() {
        Map<String, String> properties = new HashMap<>();
        for (String argument : arguments) {
            int equals = argument.indexOf('=');
            if (argument.startsWith("-D") && equals > 0) {
                properties.put(argument.substring(2, equals), argument.substring(equals + 1));
            }
        }
        option("-bmanagement").ifPresent(address -> properties.put("jboss.bind.address.management", address));
        return properties;
    }

    private boolean runsFrom(Path base) {
        String own = systemProperties().get("jboss.server.base.dir");
        if (own == null || !arguments.contains("org.jboss.as.standalone")) {
            return false;
        }
        try {
            return Files.isSameFile(Path.of(own), base);
        } catch (IOException notThisOne) {
            // The directory of a server in a container, or of another user's, may be out of reach.
            return false;
        }
    }

    /** Takes both {@code -c FILE} and {@code -c=FILE}. */
    private Optional<String> option(String name) {
        int index = arguments.indexOf(name);
        if (index >= 0 && index + 1 < arguments.size()) {
            return Optional.of(arguments.get(index + 1));
        }
        return arguments.stream()
                .filter(argument -> argument.startsWith(name + "="))
                .map(argument -> argument.substring(name.length() + 1))
                .findFirst();
    }
}
