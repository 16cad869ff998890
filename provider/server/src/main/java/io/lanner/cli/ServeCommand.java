package io.lanner.cli;

import io.lanner.api.MessageQueueException;
import io.lanner.console.WebConsole;
import io.lanner.embedded.EmbeddedManagers;
import io.lanner.embedded.WebSettings;
import io.lanner.spi.Manager;
import io.lanner.spi.Port;
import io.lanner.support.Threads;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code serve}. */
@Command(
        name = "serve",
        description =
                "Runs a queue manager for remote clients and peers, with its console, until the process is stopped.",
        footer = {
            "%nUnless the settings listen and http say otherwise, they are on 127.0.0.1:18010 and 127.0.0.1:18011.",
            "Example: lanner.jar serve --data data"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand extends PrintingCommand {
    @Mixin
    private DataOption data;

    @Override
    public Integer call() throws IOException {
        try (Lifetime lifetime = new Lifetime();
                Manager manager = EmbeddedManagers.open(data.directory, EmbeddedManagers.Role.SERVER);
                Port port = manager.connect(null);
                WebConsole console = openConsole()) {
            if (Threads.await(port.users().list()).isEmpty()) {
                warn(ConsoleCommand.NO_USERS);
            }
            String name = Threads.await(port.describeManager()).name();
            Map<String, Object> ready = new TreeMap<>(Map.of("ready", true, "name", name));
            if (console != null) {
                warn("The console is at " + console.url());
                ready.put("console", console.url());
            }
            print("Queue manager " + name + " is ready.", ready);
            lifetime.awaitStopOr(port.watch());
        }
        return 0;
    }

    /** A second queue manager on one machine need not do without its clients because the first has the console's port. */
    private @Nullable WebConsole openConsole() {
        Optional<WebSettings> web = WebSettings.of(data.directory, Optional.empty());
        try {
            return web.map(settings ->
                            new WebConsole(settings.listening(), "embedded:" + data.directory, data.directory))
                    .orElse(null);
        } catch (MessageQueueException e) {
            if (!web.orElseThrow().isDefault()) {
                throw e;
            }
            warn("There is no console. " + e.getMessage());
            return null;
        }
    }
}
