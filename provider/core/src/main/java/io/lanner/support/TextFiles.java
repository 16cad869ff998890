package io.lanner.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.api.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the small files that people write: settings and secrets. */
public final class TextFiles {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private TextFiles() {}

    public static String read(Path file) {
        try {
            return decode(Files.readAllBytes(file));
        } catch (IOException e) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "Cannot read " + file + ": " + e + ". It must be a readable file, saved as UTF-8.");
        }
    }

    /** Returns a file's one value, without the line end that editors add. */
    public static String readValue(Path file) {
        return read(file).strip();
    }

    public static String decode(byte[] bytes) throws CharacterCodingException {
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }
}
