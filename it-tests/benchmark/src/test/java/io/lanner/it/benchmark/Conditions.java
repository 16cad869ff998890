package io.lanner.it.benchmark;

import com.sun.management.OperatingSystemMXBean;
import io.lanner.Lanner;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.activemq.ActiveMQConnectionMetaData;
import org.apache.activemq.artemis.utils.VersionLoader;

/** The machine, the versions and the method that a report's figures belong to. */
final class Conditions {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    private Conditions() {}

    static Table describe(Options options) throws IOException {
        Table table = new Table("Conditions", List.of("What", "Value"));
        table.add(List.of("Date", LocalDate.now(ZoneOffset.UTC).toString()));
        table.add(List.of("Machine", machine()));
        table.add(List.of("System", System.getProperty("os.name") + " " + System.getProperty("os.version")));
        table.add(List.of("File system", Files.getFileStore(options.data).type()));
        table.add(List.of("Java", System.getProperty("java.vm.name") + " " + Runtime.version()));
        table.add(List.of("JVM options", "`" + String.join(" ", options.jvmOptions()) + "`"));
        table.add(List.of("Lanner", String.valueOf(Lanner.class.getPackage().getImplementationVersion())));
        table.add(List.of("Artemis", VersionLoader.getVersion().getFullVersion()));
        table.add(List.of("ActiveMQ Classic", ActiveMQConnectionMetaData.PROVIDER_VERSION));
        table.add(List.of(
                "Server",
                Path.of(System.getProperty("lanner.server.home")).getFileName().toString()));
        table.add(List.of("Rounds", Integer.toString(options.repeats)));
        table.add(List.of("Warm-up", Numbers.figure(options.warmUpSeconds) + " s"));
        table.add(List.of("Measuring", Numbers.figure(options.measuringSeconds) + " s"));
        return table;
    }

    private static String machine() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long gib = system.getTotalMemorySize() >> 30;
        return system.getAvailableProcessors() + " cores of " + processor() + ", " + gib + " GiB";
    }

    private static String processor() throws IOException {
        List<String> lines = Files.exists(CPU_INFO) ? Files.readAllLines(CPU_INFO) : List.of();
        return lines.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    }
}
