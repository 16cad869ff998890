package io.lanner.engine;

import io.lanner.api.Grant;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.api.Right;
import io.lanner.spi.admin.PasswordHash;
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
final class User {
    final long recordId;
    final String name;
    final String foldedName;
    final PasswordHash password;
    final List<Grant> grants;

    /** Ends each of its clients and guests. Weak, as an application may forget a connection. */
    final Set<Ending> open = Collections.newSetFromMap(new WeakHashMap<>());

    /** A quick digest of the password, once the slow hash has accepted it. It never leaves the heap. */
    volatile byte[] accepted = new byte[0];

    private final Set<Right> everywhere = EnumSet.noneOf(Right.class);
    private final Map<Right, Pattern> patterns = new EnumMap<>(Right.class);

    /** What a user has open. */
    interface Ending {
        void end(MessageQueueException why);
    }

    User(long recordId, String name, PasswordHash password, List<Grant> grants) {
        this.recordId = recordId;
        this.name = name;
        this.foldedName = Names.fold(name);
        this.password = password;
        this.grants = List.copyOf(grants);
        for (Right right : Right.values()) {
            List<String> globs = grants.stream()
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

    /** Makes the user of whoever connects without credentials, in the same JVM or through the data directory. */
    static User owner() {
        return new User(0, "", PasswordHash.ofNobody(), Grant.EVERYTHING);
    }

    boolean hasEverywhere(Right right) {
        return everywhere.contains(right);
    }

    boolean has(Right right, String destination) {
        Pattern pattern = patterns.get(right);
        return hasEverywhere(right)
                || (pattern != null && pattern.matcher(Names.fold(destination)).matches());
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
