package io.lanner.install.payara;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.lanner.install.common.Adapter;
import io.lanner.install.common.AtomicFiles;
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
                    AtomicFiles.replace(
                            staged.resolve(entry.getName()), zip.readAllBytes(), AtomicFiles.Permissions.KEPT);
                }
            }
        }
        deleteAdapter();
        AtomicFiles.replace(domain.resolve(ARCHIVE), archive, AtomicFiles.Permissions.KEPT);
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
        AtomicFiles.replace(domain.resolve(MODULE), Adapter.carried(MODULE_NAME), AtomicFiles.Permissions.KEPT);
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
