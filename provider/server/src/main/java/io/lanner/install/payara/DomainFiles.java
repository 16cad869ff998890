package io.lanner.install.payara;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.util.Objects.requireNonNull;

import io.lanner.install.common.Adapter;
import io.lanner.store.file.Directories;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Lanner's files in a domain's directory, other than its data. */
record DomainFiles(Path domain) {
    static final String ADAPTER = "applications/" + Adapter.NAME;
    static final String ARCHIVE = "applications/__internal/" + Adapter.NAME + "/" + Adapter.FILE;
    static final String MODULE_NAME = "lanner-payara.jar";

    /** Not in {@code lib} itself, where every application would see it. */
    private static final String MODULE_DIRECTORY = "lib/lanner";

    static final String MODULE = MODULE_DIRECTORY + "/" + MODULE_NAME;

    /** Leaves either the old content or the new, with the old one's owner and permissions. */
    static void replace(Path file, byte[] content) throws IOException {
        Path staged = file.resolveSibling(file.getFileName() + ".lanner-new");
        Files.createDirectories(requireNonNull(file.getParent()));
        if (Files.exists(file)) {
            Files.copy(file, staged, COPY_ATTRIBUTES, REPLACE_EXISTING);
        }
        Files.write(staged, content, CREATE, TRUNCATE_EXISTING, SYNC);
        Files.move(staged, file, ATOMIC_MOVE);
    }

    boolean hasCurrentAdapter() throws IOException {
        return new Adapter().isUnpackedIn(domain.resolve(ADAPTER));
    }

    /** Lays the adapter out as Payara does when it deploys one. */
    void writeAdapter() throws IOException {
        byte[] archive = Adapter.carried(Adapter.FILE);
        Path staged = domain.resolve(ADAPTER + ".lanner-new");
        Directories.delete(staged);
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory()) {
                    replace(staged.resolve(entry.getName()), zip.readAllBytes());
                }
            }
        }
        deleteAdapter();
        replace(domain.resolve(ARCHIVE), archive);
        Files.move(staged, domain.resolve(ADAPTER), ATOMIC_MOVE);
    }

    boolean hasAdapter() {
        return adapterPaths().stream().anyMatch(Files::exists);
    }

    void deleteAdapter() throws IOException {
        for (Path directory : adapterPaths()) {
            Directories.delete(directory);
        }
    }

    boolean hasModule() {
        return Files.exists(domain.resolve(MODULE));
    }

    boolean hasCurrentModule() throws IOException {
        return Adapter.holds(domain.resolve(MODULE), Adapter.carried(MODULE_NAME));
    }

    void writeModule() throws IOException {
        replace(domain.resolve(MODULE), Adapter.carried(MODULE_NAME));
    }

    void deleteModule() throws IOException {
        Files.delete(domain.resolve(MODULE));
        try {
            Files.delete(domain.resolve(MODULE_DIRECTORY));
        } catch (DirectoryNotEmptyException e) {
            // The rest is the operator's.
        }
    }

    private List<Path> adapterPaths() {
        return Stream.of(
                        "applications",
                        "applications/__internal",
                        "generated/altdd",
                        "generated/ejb",
                        "generated/jsp",
                        "generated/policy",
                        "generated/xml")
                .map(parent -> domain.resolve(parent).resolve(Adapter.NAME))
                .toList();
    }
}
