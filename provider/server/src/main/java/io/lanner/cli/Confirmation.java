package io.lanner.cli;

import io.lanner.api.ErrorCode;
import java.io.Console;
import picocli.CommandLine.Option;

/** The question before messages are destroyed. A script has no one to ask, and has said what it wants. */
final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first, as it does at a terminal.")
    private boolean given;

    /** Returns only if the answer is yes, or there is nothing to lose. */
    @SuppressWarnings("SystemConsoleNull") // Main asks for the console that is null without a terminal.
    void ask(long messages, String place) {
        Console console = System.console();
        if (given || console == null || messages == 0) {
            return;
        }
        String answer =
                console.readLine("This destroys %d messages in '%s'. Go on? [y/N] ", messages, Table.plain(place));
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw ErrorCode.MQ_ERROR_OPERATION_CANCELLED.because("Nothing was changed.");
        }
    }
}
