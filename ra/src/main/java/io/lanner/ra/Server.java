package io.lanner.ra;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import javax.management.JMException;
import javax.management.ObjectName;

/** What the adapter needs to know of its application server, and Jakarta Connectors does not tell it. */
final class Server {
    /**
     * The code that starts what was deployed earlier. Only the stack shows it: WildFly's state is already normal when it
     * resumes its beans, and Payara's is already started when it loads its applications.
     */
    private static final List<String> STARTING_CODE = List.of(
            "org.jboss.as.server.suspend.",
            "com.sun.enterprise.v3.server.AppServerStartup",
            "com.sun.enterprise.v3.server.ApplicationLoaderService");

    private Server() {}

    static boolean isWildFly() {
        return wildFlyState().isPresent();
    }

    /** Tells whether the caller is part of a boot, a reload or a resume, where a failure can cost the whole server. */
    static boolean isStarting() {
        return wildFlyState().filter("starting"::equalsIgnoreCase).isPresent()
                || StackWalker.getInstance()
                        .walk(frames -> frames.anyMatch(
                                frame -> STARTING_CODE.stream().anyMatch(frame.getClassName()::startsWith)));
    }

    private static Optional<String> wildFlyState() {
        try {
            return Optional.of(String.valueOf(ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName("jboss.root:type=state"), "ProcessState")));
        } catch (JMException anotherServer) {
            return Optional.empty();
        }
    }
}
