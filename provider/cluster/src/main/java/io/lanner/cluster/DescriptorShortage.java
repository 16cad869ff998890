package io.lanner.cluster;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Recognizes a failure for lack of descriptors. Neither the JDK nor Ratis has a type for one. */
final class DescriptorShortage {
    private DescriptorShortage() {}

    /** The system's message may be in another language, so a directory that ought to open is tried too. */
    static boolean explains(Throwable failure, Path directory) {
        return isNamedIn(failure) || (Files.isReadable(directory) && !opens(directory));
    }

    private static boolean isNamedIn(@Nullable Throwable failure) {
        return failure != null
                && (String.valueOf(failure.getMessage()).contains("Too many open files")
                        || isNamedIn(failure.getCause()));
    }

    private static boolean opens(Path directory) {
        try (DirectoryStream<Path> unused = Files.newDirectoryStream(directory)) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
