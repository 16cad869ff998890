package io.lanner.cluster;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.cluster.raft.MemberKey;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.ClusterSettings;
import io.lanner.store.file.Directories;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** Makes a cluster's authority and its members' keys. The JDK can sign a certificate only through {@code keytool}. */
public final class ClusterKeys {
    /** What signs the members' certificates. No member needs it. */
    public static final String AUTHORITY_FILE = "authority.p12";

    private static final String AUTHORITY = "authority";

    /** A certificate that ran out would stop the whole cluster. */
    private static final long VALID_DAYS = 36_500;

    private static final Pattern IP_ADDRESS = Pattern.compile("[\\d.]+|.*:.*");

    private ClusterKeys() {}

    /**
     * Gives each member that has none for its host a key, in a directory of its name. It makes the authority too, if that is missing.
     *
     * @return the members' files that it has made
     */
    public static List<Path> make(Path directory, List<MemberAddress> members) throws IOException {
        Files.createDirectories(directory);
        Path authority = directory.resolve(AUTHORITY_FILE);
        List<MemberAddress> keyless =
                members.stream().filter(member -> !hasKey(directory, member)).toList();
        // A temporary directory is private, and keytool would make a file that anyone can read.
        Path scratch = Files.createTempDirectory("lanner-keys");
        try {
            if (!Files.exists(authority)) {
                checkNoneHasAKey(members, keyless, authority);
                Path made = scratch.resolve(AUTHORITY_FILE);
                generate(made, AUTHORITY, "Lanner cluster " + UUID.randomUUID(), "-ext", "bc:c");
                writePrivately(authority, Files.readAllBytes(made));
            }
            for (MemberAddress member : keyless) {
                Path signed = Files.copy(authority, scratch.resolve(member.name() + ".member"));
                generate(signed, MemberKey.ALIAS, member.name(), "-signer", AUTHORITY, "-ext", "san=" + hostOf(member));
                writePrivately(fileOf(directory, member), MemberKey.read(signed).encode());
            }
            return keyless.stream().map(member -> fileOf(directory, member)).toList();
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot write a key: " + e.getMessage(), e);
        } finally {
            Directories.delete(scratch);
        }
    }

    private static void checkNoneHasAKey(List<MemberAddress> members, List<MemberAddress> keyless, Path authority) {
        if (keyless.size() < members.size()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("Some members have keys, and there is no " + authority
                    + ". Put it back, or name a new directory and give every member a new key.");
        }
    }

    private static boolean hasKey(Path directory, MemberAddress member) {
        Path file = fileOf(directory, member);
        return Files.exists(file)
                && MemberKey.read(file).isFor(member.endpoint().host());
    }

    private static Path fileOf(Path directory, MemberAddress member) {
        return directory.resolve(member.name()).resolve(ClusterSettings.KEY_FILE);
    }

    private static String hostOf(MemberAddress member) {
        String host = member.endpoint().host();
        return (IP_ADDRESS.matcher(host).matches() ? "ip:" : "dns:") + host;
    }

    private static void generate(Path store, String alias, String name, String... more) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        Collections.addAll(command, "-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC");
        Collections.addAll(command, "-keystore", store.toString(), "-storetype", "PKCS12");
        Collections.addAll(command, "-storepass", MemberKey.PASSWORD, "-alias", alias, "-dname", "CN=" + name);
        // From 1970, so that a member whose clock is behind, or has been reset, still accepts it.
        long days = LocalDate.now(ZoneOffset.UTC).toEpochDay() + VALID_DAYS;
        Collections.addAll(command, "-startdate", "1970/01/01 00:00:00", "-validity", Long.toString(days));
        Collections.addAll(command, more);
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getOutputStream().close();
        String output = new String(keytool.getInputStream().readAllBytes(), Charset.defaultCharset());
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("Cannot make the key of " + name + ". " + output.strip());
        }
    }

    /** Only its owner can read a temporary file. */
    private static void writePrivately(Path file, byte[] bytes) throws IOException {
        Path parent =
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        Files.move(
                Files.write(Files.createTempFile(parent, "key", ".tmp"), bytes),
                file,
                StandardCopyOption.REPLACE_EXISTING);
    }
}
