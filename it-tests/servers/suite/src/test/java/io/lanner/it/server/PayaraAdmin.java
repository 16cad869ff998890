package io.lanner.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** Runs Payara's commands over HTTP, as {@code asadmin} does, without the seconds that it takes to start. */
final class PayaraAdmin {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI commands;

    PayaraAdmin(int port) {
        commands = URI.create("http://127.0.0.1:" + port + "/command/");
    }

    void run(String command, String operand, Map<String, String> options) throws IOException {
        String form = options.entrySet().stream()
                .map(option -> "&" + field(option.getKey(), option.getValue()))
                .collect(joining("", field("DEFAULT", operand), ""));
        HttpRequest request = HttpRequest.newBuilder(commands.resolve(command))
                .header("X-Requested-By", "lanner")
                .header("Content-Type", "application/x-www-form-urlencoded")
                .header("Accept", "application/json")
                .timeout(AppServer.PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build();
        HttpResponse<String> answer =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        if (answer.statusCode() != 200 || answer.body().contains("\"FAILURE\"")) {
            throw new IOException(command + " " + operand + " failed: " + answer.body());
        }
    }

    private static String field(String name, String value) {
        return name + "=" + URLEncoder.encode(value, UTF_8);
    }
}
