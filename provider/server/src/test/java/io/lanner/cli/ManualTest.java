package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual and the help keep up with the commands. */
class ManualTest {
    static Stream<CommandLine.Model.CommandSpec> commands() {
        return leavesOf(Main.commandLine());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void aCommandIsInTheManualAndHasAnExample(CommandLine.Model.CommandSpec command) throws IOException {
        String name = command.qualifiedName().substring("lanner.jar ".length());

        assertThat(Files.readString(Path.of("../../docs/commands.md"))).containsPattern("`" + name + "[ `]");
        assertThat(String.join("\n", command.usageMessage().footer())).contains("Example", "lanner.jar " + name);
    }

    private static Stream<CommandLine.Model.CommandSpec> leavesOf(CommandLine command) {
        return command.getSubcommands().isEmpty()
                ? Stream.of(command.getCommandSpec())
                : command.getSubcommands().values().stream().flatMap(ManualTest::leavesOf);
    }
}
