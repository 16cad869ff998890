package io.lanner.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.api.MessageQueueException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Runs one command. The exit code is 0 if it is done, 1 if it was refused or failed, and 2 for wrong usage. */
@Command(
        name = "lanner.jar",
        description = "Works with a Lanner queue manager.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {
            SendCommand.class,
            ReadCommand.Receive.class,
            ReadCommand.Peek.class,
            QueueCommand.class,
            OutgoingCommand.class,
            UserCommand.class,
            ServeCommand.class,
            TransactionCommand.class,
            StoreCommand.class
        })
public final class Main {
    static final int REFUSED = 1;

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s: %5$s%n");
        CommandLine commandLine = new CommandLine(new Main())
                // A message's text may well start with an @.
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), true))
                .setExecutionExceptionHandler(Main::report);
        System.exit(commandLine.execute(args));
    }

    private static int report(Exception failure, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        if (failure instanceof MessageQueueException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException) {
            // The message of one of these is only the file's name.
            command.getErr().println(failure instanceof FileSystemException ? failure : failure.getMessage());
            return REFUSED;
        }
        throw failure;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Lanner " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
