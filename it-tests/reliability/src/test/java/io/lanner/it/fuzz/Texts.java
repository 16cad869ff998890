package io.lanner.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Converts between inputs and texts. */
final class Texts {
    private Texts() {}

    /**
     * Reads UTF-8, unless the first byte says otherwise. After 0 comes UTF-16, which can spell an unpaired surrogate.
     * After 1 each byte picks a word, since a fuzzer cannot see into a regular expression to learn them.
     */
    static String of(byte[] input, List<String> words) {
        int mode = input.length == 0 ? -1 : input[0];
        return switch (mode) {
            case 0 -> ByteBuffer.wrap(input).position(1).asCharBuffer().toString();
            case 1 ->
                IntStream.range(1, input.length)
                        .mapToObj(i -> words.get(Byte.toUnsignedInt(input[i]) % words.size()))
                        .collect(Collectors.joining());
            default -> new String(input, UTF_8);
        };
    }

    static List<byte[]> inputs(String... texts) {
        return Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toList();
    }
}
