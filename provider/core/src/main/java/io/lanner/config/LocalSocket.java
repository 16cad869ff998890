package io.lanner.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The socket through which programs on the same machine reach a data directory's running queue manager. It lies in a
 * directory that only its owner can enter, and that is all the proof of identity that it asks for.
 */
public record LocalSocket(Path dataDirectory) {
    /** The shortest limit among Linux, macOS and Windows, with a margin. */
    private static final int MAX_ADDRESS_BYTES = 100;

    private static final String NAME = "socket";

    private interface Use<T> {
        T at(UnixDomainSocketAddress address) throws IOException;
    }

    /** Takes the place of any socket that a crash has left. The caller must know that nothing else runs in the directory. */
    public ServerSocketChannel bind() throws IOException {
        Path directory = Files.createDirectories(directory());
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
        delete();
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            return reach(channel::bind);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    public SocketChannel connect() throws IOException {
        return reach(SocketChannel::open);
    }

    /** Tells whether a queue manager is listening, and this user may reach it. */
    public boolean isServed() {
        try (SocketChannel unused = connect()) {
            return true;
        } catch (IOException notListening) {
            return false;
        }
    }

    public void delete() throws IOException {
        Files.deleteIfExists(directory().resolve(NAME));
    }

    private Path directory() {
        return dataDirectory.toAbsolutePath().resolve("run");
    }

    /** A path that is too long for a socket's address is reached through a short link, which is needed only for a moment. */
    private <T> T reach(Use<T> use) throws IOException {
        Path file = directory().resolve(NAME);
        if (file.toString().getBytes(UTF_8).length <= MAX_ADDRESS_BYTES) {
            return use.at(UnixDomainSocketAddress.of(file));
        }
        Path link = Files.createTempDirectory("lanner").resolve("run");
        try {
            return use.at(UnixDomainSocketAddress.of(
                    Files.createSymbolicLink(link, directory()).resolve(NAME)));
        } finally {
            Files.deleteIfExists(link);
            Files.delete(requireNonNull(link.getParent()));
        }
    }
}
