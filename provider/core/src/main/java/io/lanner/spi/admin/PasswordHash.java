package io.lanner.spi.admin;

import io.lanner.api.ErrorCode;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** What is kept of a password. Making one and checking one are slow on purpose. */
public final class PasswordHash {
    /** OWASP's figure for PBKDF2 with HMAC-SHA-256. */
    private static final int ITERATIONS = 600_000;

    private static final int SALT_BYTES = 16;
    private static final int HASH_BYTES = 32;
    private static final int MAX_PASSWORD_LENGTH = 1024;
    private static final Pattern TEXT =
            Pattern.compile("pbkdf2-sha256:([1-9]\\d{0,6}):(\\p{XDigit}{32}):(\\p{XDigit}{64})");

    private final int iterations;
    private final byte[] salt;
    private final byte[] hash;

    private PasswordHash(int iterations, byte[] salt, byte[] hash) {
        this.iterations = iterations;
        this.salt = salt;
        this.hash = hash;
    }

    public static PasswordHash of(String password) {
        if (password.isEmpty() || password.length() > MAX_PASSWORD_LENGTH) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "A password has 1 to " + MAX_PASSWORD_LENGTH + " characters.");
        }
        if (isPadded(password)) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("A password cannot end with a null character.");
        }
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(ITERATIONS, salt, derive(password, salt, ITERATIONS));
    }

    /** Returns one that no password matches, and that takes as long to check as any. */
    public static PasswordHash ofNobody() {
        return new PasswordHash(ITERATIONS, new byte[SALT_BYTES], new byte[0]);
    }

    /** Parses what {@link #encode} gives. */
    public static PasswordHash decode(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "A password's hash is not of the form pbkdf2-sha256:ITERATIONS:SALT:HASH.");
        }
        HexFormat hex = HexFormat.of();
        return new PasswordHash(
                Integer.parseInt(parts.group(1)), hex.parseHex(parts.group(2)), hex.parseHex(parts.group(3)));
    }

    public boolean matches(String password) {
        return MessageDigest.isEqual(derive(password, salt, iterations), hash) && !isPadded(password);
    }

    public String encode() {
        HexFormat hex = HexFormat.of();
        return "pbkdf2-sha256:" + iterations + ":" + hex.formatHex(salt) + ":" + hex.formatHex(hash);
    }

    /** HMAC pads its key with zeros, so such a password has the hash of a shorter one. */
    private static boolean isPadded(String password) {
        return password.endsWith("\0");
    }

    private static byte[] derive(String password, byte[] salt, int iterations) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, HASH_BYTES * Byte.SIZE))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK cannot hash passwords", e);
        }
    }
}
