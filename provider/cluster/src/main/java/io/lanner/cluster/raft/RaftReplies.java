package io.lanner.cluster.raft;

import java.io.IOException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.apache.ratis.protocol.RaftClientReply;

/** Turns what Ratis answers, or fails with, into words. */
public final class RaftReplies {
    private RaftReplies() {}

    static RaftClientReply checked(RaftClientReply reply) throws IOException {
        if (!reply.isSuccess()) {
            throw new IOException(describe(reply.getException()), reply.getException());
        }
        return reply;
    }

    static boolean isFromTls(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof SSLException || (cause != null && isFromTls(cause));
    }

    /** Returns the innermost message, since gRPC wraps each failure several times. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null ? describe(cause) : Objects.toString(failure.getMessage(), failure.toString());
    }
}
