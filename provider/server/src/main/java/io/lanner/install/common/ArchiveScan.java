package io.lanner.install.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Looks through the classes and descriptors of a deployment, packed or exploded, without loading any. */
public final class ArchiveScan {
    private static final Pattern ARCHIVE = Pattern.compile("(?i).*\\.[ewjrs]ar");
    private static final Pattern READABLE = Pattern.compile("(?i).*\\.(class|xml)");
    private static final Pattern MESSAGING = Pattern.compile(
            "jakarta[/.]jms|jakarta/ejb/MessageDriven;|<(jms-(destination|connection-factory|queue|topic)|message-driven)\\b");

    /** A library in a WAR in an EAR is at depth 3. */
    private static final int MAX_DEPTH = 5;

    /** How much of one file is looked at. */
    private static final int MAX_FILE_BYTES = 16 << 20;

    private final BiPredicate<String, String> wanted;

    private ArchiveScan(BiPredicate<String, String> wanted) {
        this.wanted = wanted;
    }

    /** Tells whether anything in a deployment refers to Jakarta Messaging. */
    public static boolean usesMessaging(String name, Path deployment) throws IOException {
        return has(
                name, deployment, (file, content) -> MESSAGING.matcher(content).find());
    }

    /**
     * Tells whether a deployment has a class or an XML file that a test accepts.
     *
     * @param name the deployment's, which says what kind of file it is
     * @param wanted takes a file's name, and its content with one character for each byte
     */
    public static boolean has(String name, Path deployment, BiPredicate<String, String> wanted) throws IOException {
        ArchiveScan scan = new ArchiveScan(wanted);
        if (!Files.isDirectory(deployment)) {
            return scan.findsIn(name, deployment);
        }
        try (Stream<Path> files = Files.walk(deployment)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (scan.findsIn(file.toString(), file)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean findsIn(String name, Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return findsIn(name, in, 1);
        }
    }

    private boolean findsIn(String name, InputStream in, int depth) throws IOException {
        if (READABLE.matcher(name).matches()) {
            return wanted.test(name, new String(in.readNBytes(MAX_FILE_BYTES), ISO_8859_1));
        }
        if (!ARCHIVE.matcher(name).matches() || depth > MAX_DEPTH) {
            return false;
        }
        // Not closed, since that would close the archive that it is in.
        ZipInputStream zip = new ZipInputStream(in, ISO_8859_1);
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            if (findsIn(entry.getName(), zip, depth + 1)) {
                return true;
            }
        }
        return false;
    }
}
