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

/**
 * A deployment, packed or exploded, whose classes and descriptors are looked through without loading any.
 *
 * @param name says what kind of file it is
 */
public record DeployedArchive(String name, Path path) {
    private static final Pattern ARCHIVE = Pattern.compile("(?i).*\\.[ewjrs]ar");
    private static final Pattern READABLE = Pattern.compile("(?i).*\\.(class|xml)");
    private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?-->");
    private static final Pattern MESSAGING = Pattern.compile(
            "jakarta[/.]jms|jakarta/ejb/MessageDriven;|<(jms-(destination|connection-factory|queue|topic)|message-driven)\\b");

    /** A library in a WAR in an EAR is at depth 3. */
    private static final int MAX_DEPTH = 5;

    /** How much of one file is looked at. */
    private static final int MAX_FILE_BYTES = 16 << 20;

    /** Tells whether anything in it refers to Jakarta Messaging. */
    public boolean usesMessaging() throws IOException {
        return scan((file, content) -> MESSAGING.matcher(content).find());
    }

    /**
     * Tells whether it has a class or an XML file that a test accepts.
     *
     * @param wanted takes a file's name, and its content with one character for each byte and without XML's comments
     */
    public boolean has(BiPredicate<String, String> wanted) throws IOException {
        return scan((file, content) -> wanted.test(
                file, file.endsWith(".xml") ? COMMENT.matcher(content).replaceAll("") : content));
    }

    private boolean scan(BiPredicate<String, String> wanted) throws IOException {
        if (!Files.isDirectory(path)) {
            return findsIn(name, path, wanted);
        }
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (findsIn(file.toString(), file, wanted)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean findsIn(String name, Path file, BiPredicate<String, String> wanted) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return findsIn(name, in, 1, wanted);
        }
    }

    private static boolean findsIn(String name, InputStream in, int depth, BiPredicate<String, String> wanted)
            throws IOException {
        if (READABLE.matcher(name).matches()) {
            return wanted.test(name, new String(in.readNBytes(MAX_FILE_BYTES), ISO_8859_1));
        }
        if (!ARCHIVE.matcher(name).matches() || depth > MAX_DEPTH) {
            return false;
        }
        // Not closed, since that would close the archive that it is in.
        ZipInputStream zip = new ZipInputStream(in, ISO_8859_1);
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            if (findsIn(entry.getName(), zip, depth + 1, wanted)) {
                return true;
            }
        }
        return false;
    }
}
