package io.lanner.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where things lie in a data directory. Public for {@code lanner-cluster}. */
public final class DataDirectory {
    private DataDirectory() {}

    public static Path storeIn(Path directory) {
        return directory.toAbsolutePath().resolve("store");
    }

    /** Returns where a cluster's member keeps its replicated log. Only a member has this. */
    public static Path clusterIn(Path directory) {
        return directory.toAbsolutePath().resolve("cluster");
    }

    public static boolean hasStore(Path directory) {
        return Files.isDirectory(storeIn(directory));
    }

    public static boolean isMember(Path directory) {
        return Files.isDirectory(clusterIn(directory));
    }

    /** Returns the same path however a directory is reached. One that cannot be resolved has no manager running. */
    static Path identify(Path directory) {
        try {
            return directory.toRealPath();
        } catch (IOException e) {
            return directory.toAbsolutePath().normalize();
        }
    }
}
