package io.lanner.install.wildfly;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.AtomicFiles;
import io.lanner.install.common.Workspace;
import io.lanner.store.file.Directories;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Lanner's extension among a WildFly's modules. A configuration that names it cannot boot without it, and all the servers
 * of one installation share it, so it keeps a file for each configuration that does.
 */
final class ExtensionModule {
    static final String NAME = "io.lanner.wildfly";

    private static final String JAR = "lanner-wildfly.jar";
    private static final String DESCRIPTOR = "module.xml";

    private final Path home;
    private final Path configuration;
    private final Path directory;
    private final Path users;
    private final Path ownUse;
    private final byte[] jar = Adapter.carried(JAR);

    ExtensionModule(Path home, Path configuration) throws IOException {
        this.home = home;
        this.configuration = configuration.toRealPath();
        this.directory = in(home.resolve("modules"));
        this.users = directory.resolve("used-by");
        this.ownUse = users.resolve(
                UUID.nameUUIDFromBytes(this.configuration.toString().getBytes(UTF_8))
                        .toString());
    }

    Path directory() {
        return directory;
    }

    boolean exists() {
        return Files.exists(directory.resolve(DESCRIPTOR));
    }

    boolean isCurrent() throws IOException {
        return exists() && Adapter.holds(directory.resolve(JAR), jar);
    }

    boolean isClaimed() {
        return Files.exists(ownUse);
    }

    /** Fails unless this WildFly has every class and member that the extension uses. It writes only to the workspace. */
    void checkFits(Workspace workspace) throws IOException {
        Path trial = workspace.file("modules");
        writeTo(in(trial));
        workspace.run(
                "use Lanner's extension in this version of WildFly, so nothing was changed",
                List.of(
                        Workspace.JAVA,
                        "-jar",
                        home.resolve("jboss-modules.jar").toString(),
                        "-mp",
                        trial + File.pathSeparator + home.resolve("modules"),
                        NAME,
                        in(trial).resolve(JAR).toString()),
                "JAVA_OPTS");
        Path existing = directory;
        while (Files.notExists(existing)) {
            existing = existing.resolve("..").normalize();
        }
        if (!Files.isWritable(existing)) {
            throw new IOException(
                    "Cannot add Lanner's extension to " + existing + ". Run this as a user who may write there.");
        }
    }

    /** Puts it in place if it differs, for this configuration too. */
    void install() throws IOException {
        Files.writeString(Files.createDirectories(users).resolve(ownUse), configuration.toString());
        if (!isCurrent()) {
            writeTo(directory);
        }
    }

    /**
     * Tells whether another configuration needs it. That is one that install has set up, or a copy of one in the installation
     * or beside this base directory, which is how a second server is usually made.
     */
    boolean hasOtherUsers(Path base) throws IOException {
        List<Path> others = new ArrayList<>();
        for (Path use : filesIn(users)) {
            others.add(Path.of(Files.readString(use)));
        }
        for (Path parent : List.of(home, base.resolve(".."))) {
            for (Path otherBase : filesIn(parent)) {
                others.addAll(namedIn(otherBase));
            }
        }
        for (Path other : others) {
            if (Files.exists(other) && !Files.isSameFile(other, configuration)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the configurations of a base directory that name it. */
    static List<Path> namedIn(Path base) throws IOException {
        List<Path> naming = new ArrayList<>();
        for (Path file : filesIn(base.resolve("configuration"))) {
            if (file.toString().endsWith(".xml")
                    && Files.isReadable(file)
                    && Files.readString(file, ISO_8859_1).contains('"' + NAME + '"')) {
                naming.add(file);
            }
        }
        return naming;
    }

    void release() throws IOException {
        Files.deleteIfExists(ownUse);
    }

    void remove() throws IOException {
        Directories.delete(directory);
        // Deleting a directory does nothing unless it is empty.
        File parent = directory.toFile().getParentFile();
        while (!parent.getName().equals("modules") && parent.delete()) {
            parent = parent.getParentFile();
        }
    }

    /** The descriptor comes last, since it is what makes the directory a module. */
    private void writeTo(Path target) throws IOException {
        AtomicFiles.replace(target.resolve(JAR), jar, AtomicFiles.Permissions.DEFAULT);
        try (FileSystem contents = FileSystems.newFileSystem(target.resolve(JAR))) {
            AtomicFiles.replace(
                    target.resolve(DESCRIPTOR),
                    Files.readAllBytes(contents.getPath("META-INF", DESCRIPTOR)),
                    AtomicFiles.Permissions.DEFAULT);
        }
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        if (!Files.isDirectory(directory) || !Files.isReadable(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    private static Path in(Path modules) {
        return modules.resolve(NAME.replace('.', '/')).resolve("main");
    }
}
