package io.lanner.install.common;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The resource adapter that this jar carries, and its names in a server. */
public final class Adapter {
    public static final String NAME = "lanner";
    public static final String FILE = "lanner.rar";
    public static final String FACTORY = "lanner/ConnectionFactory";

    private final byte[] archive;

    public Adapter() throws IOException {
        archive = carried(FILE);
    }

    /** Returns a file that the build has put in this jar for a server. */
    public static byte[] carried(String name) throws IOException {
        try (InputStream in = requireNonNull(Adapter.class.getResourceAsStream("/io/lanner/install/" + name), name)) {
            return in.readAllBytes();
        }
    }

    public Path writeTo(Path file) throws IOException {
        return Files.write(file, archive);
    }

    public boolean isAt(Path file) throws IOException {
        return holds(file, archive);
    }

    public boolean isUnpackedIn(Path directory) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory() && !holds(directory.resolve(entry.getName()), zip.readAllBytes())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the hash by which WildFly's configuration names a deployment's content. */
    public String sha1() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(archive));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-1.", e);
        }
    }

    public static boolean holds(Path file, byte[] content) throws IOException {
        return Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), content);
    }
}
