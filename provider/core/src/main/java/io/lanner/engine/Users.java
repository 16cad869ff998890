package io.lanner.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.Grant;
import io.lanner.api.Names;
import io.lanner.api.UserInfo;
import io.lanner.log.Change;
import io.lanner.spi.DeniedException;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Credentials;
import io.lanner.support.Threads;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The users, and the checking of their passwords. */
final class Users {
    private static final int MAX_NAME_LENGTH = 64;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.@-]{1," + MAX_NAME_LENGTH + "}");

    /** No spelling of a name is longer, and a longer text from a stranger is not worth normalizing. */
    private static final int MAX_SPELLING_LENGTH = 8 * MAX_NAME_LENGTH;

    final User owner = User.owner();

    private final Engine engine;
    private final byte[] digestSalt = UUID.randomUUID().toString().getBytes(UTF_8);

    /**
     * By name in lower case, since a store of format 1 can hold several spellings of one name. Changed under the guard, and
     * read without it too.
     */
    private final Map<String, User> users = new ConcurrentHashMap<>();

    Users(Engine engine) {
        this.engine = engine;
    }

    static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("'" + Names.show(name)
                    + "' is not a user's name, which has 1 to " + MAX_NAME_LENGTH + " letters, digits and _ . @ -");
        }
        return name;
    }

    static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    boolean isEmpty() {
        return users.isEmpty();
    }

    void restore(User user) {
        users.put(key(user.name), user);
    }

    /** Tells whether a password has been accepted before. Needs no guard. */
    boolean remembers(Credentials credentials) {
        User user = find(credentials.user());
        return user != null && MessageDigest.isEqual(user.accepted, digest(credentials.password()));
    }

    /** Checks a password, which is slow and so done outside the guard, and then opens something under it. */
    <T extends User.Ending> T admit(Credentials credentials, Function<User, T> opener) {
        User user = find(credentials.user());
        // An unknown name takes as long to refuse as a wrong password.
        PasswordHash expected = user == null ? PasswordHash.ofNobody() : user.password;
        if (!(remembers(credentials) || expected.matches(credentials.password())) || user == null) {
            throw wrongCredentials();
        }
        return Threads.await(engine.guard.serve(() -> {
            if (!user.equals(users.get(key(user.name)))) {
                throw ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because("The user was changed just now. Try again.");
            }
            user.accepted = digest(credentials.password());
            T opened = opener.apply(user);
            user.open.add(opened);
            return completedFuture(opened);
        }));
    }

    CompletableFuture<Void> add(String name, PasswordHash password, List<Grant> grants) {
        checkHasNoFlaw(name);
        if (find(checkName(name)) != null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("The user '" + name + "' already exists.");
        }
        checkPatterns(grants, List.of());
        engine.log.checkRoomToGrow();
        return put(new User(engine.ids.next(), name, password, grants));
    }

    CompletableFuture<Void> setPassword(String name, PasswordHash password) {
        User user = get(name);
        return put(new User(user.recordId, user.name, password, user.grants));
    }

    CompletableFuture<Void> setGrants(String name, List<Grant> grants) {
        User user = get(name);
        checkPatterns(grants, user.grants);
        return put(new User(user.recordId, user.name, user.password, grants));
    }

    CompletableFuture<Void> remove(String name) {
        User user = get(name);
        users.remove(key(user.name));
        return write(new Change().delete(Records.key(user.recordId)), user);
    }

    List<UserInfo> list() {
        return new TreeMap<>(users)
                .values().stream()
                        .map(user -> new UserInfo(user.name, user.grants))
                        .toList();
    }

    private CompletableFuture<Void> put(User user) {
        return write(new Change().put(Records.key(user.recordId), Records.user(user)), users.put(key(user.name), user));
    }

    private CompletableFuture<Void> write(Change change, @Nullable User replaced) {
        CompletableFuture<Void> stored = engine.log.append(change);
        if (replaced != null) {
            // After the answer, since users can change their own passwords.
            Runnable end = () -> List.copyOf(replaced.open)
                    .forEach(open -> open.end(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because(
                            "The user '" + replaced.name + "' has been changed or removed.")));
            return engine.guard.whenLogged(stored, end, end);
        }
        return stored;
    }

    /** Returns the user who is spelt so, or else the oldest of that name. */
    private @Nullable User find(String name) {
        User user = users.get(key(name));
        if (user != null || name.length() > MAX_SPELLING_LENGTH) {
            return user;
        }
        String folded = Names.fold(name);
        return users.values().stream()
                .filter(each -> each.foldedName.equals(folded))
                .min(Comparator.comparingLong(each -> each.recordId))
                .orElse(null);
    }

    /** A pattern with a flaw would match nothing, unless it is for a destination whose name was stored with that flaw. */
    private void checkPatterns(List<Grant> grants, List<Grant> held) {
        grants.stream()
                .filter(grant -> !held.contains(grant))
                .map(Grant::pattern)
                .filter(pattern -> !engine.catalog.hasPath(new Address(Address.Kind.QUEUE, pattern))
                        && !engine.catalog.exists(new Address(Address.Kind.TOPIC, pattern)))
                .forEach(Users::checkHasNoFlaw);
    }

    private static void checkHasNoFlaw(String name) {
        Names.flawOf(name).ifPresent(flaw -> {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(flaw);
        });
    }

    private User get(String name) {
        User user = find(name);
        if (user == null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("There is no user '" + Names.show(name) + "'.");
        }
        return user;
    }

    private DeniedException wrongCredentials() {
        return new DeniedException(
                isEmpty()
                        ? "The queue manager has no users yet. Add one with 'lanner.jar user add'."
                        : "The user or the password is wrong.");
    }

    private byte[] digest(String password) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(digestSalt);
            return digest.digest(password.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
