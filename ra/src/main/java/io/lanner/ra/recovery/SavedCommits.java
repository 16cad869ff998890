package io.lanner.ra.recovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.Predicate;
import javax.transaction.xa.Xid;

/**
 * The transactions that the server has decided to commit and then forgotten, one to a line. No line is ever removed, since
 * another adapter's queue manager may be away for longer still, and only a crash during a commit adds one.
 */
final class SavedCommits {
    private static final String FILE = "lanner-commits.txt";

    private final Path directory;

    SavedCommits(Path directory) {
        this.directory = directory;
    }

    /** Returns once the decision for a branch's transaction is on disk. */
    void add(Xid branch) throws IOException {
        // The line break comes first, so that a line that a crash cut short does not spoil the next.
        Files.writeString(directory.resolve(FILE), "\n" + line(branch), ISO_8859_1, CREATE, APPEND, SYNC);
        // Windows cannot sync a directory, and NTFS journals its entries itself.
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel entries = FileChannel.open(directory, READ)) {
                entries.force(true);
            }
        }
    }

    /** Returns what tells whether a branch is to be committed. */
    Predicate<Xid> read() throws IOException {
        try {
            Set<String> lines = Set.copyOf(Files.readAllLines(directory.resolve(FILE), ISO_8859_1));
            return branch -> lines.contains(line(branch));
        } catch (NoSuchFileException none) {
            return branch -> false;
        }
    }

    private static String line(Xid branch) {
        return branch.getFormatId() + ":" + HexFormat.of().formatHex(branch.getGlobalTransactionId());
    }
}
