package io.lanner.engine;

import io.lanner.api.ErrorCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The problems that clients have reported, one for each client. The engine's guard protects it. */
final class ClientProblems {
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_PER_USER = 100;

    private final Map<Client, String> problems = new LinkedHashMap<>();

    void report(Client client, String text) {
        if (text.isBlank()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("The problem has no text.");
        }
        if (!problems.containsKey(client) && ofSameUser(client).count() >= MAX_PER_USER) {
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                    "This user's clients have " + MAX_PER_USER + " problems open, which is the limit.");
        }
        problems.put(client, text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text);
    }

    void withdraw(Client client) {
        problems.remove(client);
    }

    /** A problem may name destinations that other users have no right to know of. */
    Stream<String> seenBy(Client viewer) {
        Stream<Client> reporters = viewer.rights.isAdministrator() ? problems.keySet().stream() : ofSameUser(viewer);
        return reporters.map(
                client -> (client.user().isEmpty() ? "A client" : "A client of the user '" + client.user() + "'")
                        + " reports: " + problems.get(client));
    }

    private Stream<Client> ofSameUser(Client client) {
        return problems.keySet().stream().filter(other -> other.user().equals(client.user()));
    }
}
