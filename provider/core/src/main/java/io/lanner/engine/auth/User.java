package io.lanner.engine.auth;

import io.lanner.api.ErrorCode;
import io.lanner.api.Grant;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.api.Right;
import io.lanner.engine.record.UserRecord;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A user's password and rights. A change makes a new one, so a client's rights are fixed for as long as it is open. */
public final class User {
    /** What a user has open: a session, or a remote client's connection. */
    public interface Login {
        void end(MessageQueueException why);
    }

    private final long recordId;
    private final UserRecord record;
    private final String foldedName;
    private final Set<Right> everywhere = EnumSet.noneOf(Right.class);
    private final Map<Right, Pattern> patterns = new EnumMap<>(Right.class);

    /** Weak, as an application may forget a connection. */
    private final Set<Login> logins = Collections.newSetFromMap(new WeakHashMap<>());

    /** A quick digest of the password, once the slow hash has accepted it. It never leaves the heap. */
    private volatile byte[] accepted = new byte[0];

    User(long recordId, UserRecord record) {
        this.recordId = recordId;
        this.record = record;
        this.foldedName = Names.fold(record.name());
        for (Right right : Right.values()) {
            List<String> globs = record.grants().stream()
                    .filter(grant -> grant.right() == right || (grant.right() == Right.RECEIVE && right == Right.PEEK))
                    .map(Grant::pattern)
                    .toList();
            if (globs.contains(Grant.EVERYWHERE)) {
                everywhere.add(right);
            } else if (!globs.isEmpty()) {
                patterns.put(right, compile(globs));
            }
        }
    }

    long recordId() {
        return recordId;
    }

    UserRecord record() {
        return record;
    }

    String name() {
        return record.name();
    }

    String foldedName() {
        return foldedName;
    }

    boolean hasEverywhere(Right right) {
        return everywhere.contains(right);
    }

    boolean has(Right right, String destination) {
        Pattern pattern = patterns.get(right);
        return hasEverywhere(right)
                || (pattern != null && pattern.matcher(Names.fold(destination)).matches());
    }

    /** Needs no lock. */
    boolean hasAccepted(byte[] passwordDigest) {
        return MessageDigest.isEqual(accepted, passwordDigest);
    }

    /** Needs no lock. */
    boolean hasAcceptedAny() {
        return accepted.length > 0;
    }

    /** Needs no lock. */
    void accept(byte[] passwordDigest) {
        accepted = passwordDigest;
    }

    void loggedIn(Login login) {
        logins.add(login);
    }

    public void loggedOut(Login login) {
        logins.remove(login);
    }

    void endLogins() {
        List.copyOf(logins)
                .forEach(login -> login.end(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because(
                        "The user '" + name() + "' has been changed or removed.")));
    }

    private static Pattern compile(List<String> globs) {
        String regex = globs.stream()
                .map(glob -> Arrays.stream(Names.fold(glob).split("\\*+", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*")))
                .collect(Collectors.joining("|"));
        return Pattern.compile(regex, Pattern.DOTALL);
    }
}
