package io.lanner.it.wildfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.install.ServerChecks;
import io.lanner.it.server.AppServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code lanner.jar install} on a stopped WildFly that is no longer as it was shipped. */
class ConfiguredInstallIT {
    private static final String NO_ADAPTERS = "<subsystem xmlns=\"urn:jboss:domain:resource-adapters:7.1\"/>";
    private static final String UNRECOVERED_ADAPTER = """
            <subsystem xmlns="urn:jboss:domain:resource-adapters:7.1">
              <resource-adapters>
                <resource-adapter id="the shop's, too">
                  <archive>lanner.rar</archive>
                  <transaction-support>XATransaction</transaction-support>
                  <connection-definitions>
                    <connection-definition class-name="io.lanner.ra.LannerManagedConnectionFactory"
                                           jndi-name="java:/shop" pool-name="shop">
                      <recovery no-recovery="true"/>
                    </connection-definition>
                  </connection-definitions>
                </resource-adapter>
              </resource-adapters>
            </subsystem>
            """;

    private AppServer server;

    @BeforeEach
    void create() throws IOException {
        server = AppServer.create("as configured");
    }

    @Test
    void itNeedsNoScannerAndTurnsOnRecoveryForAnOperatorsOwnFactory() throws IOException {
        server.reconfigure("<deployment-scanner ", "<deployment-scanner scan-enabled=\"false\" ");
        server.reconfigure(NO_ADAPTERS, UNRECOVERED_ADAPTER);
        assertThat(findings()).anyMatch(finding -> finding.contains("XA recovery is turned off"));

        assertThat(server.install("--default")).contains("Deployed lanner.rar.", "Turned XA recovery on");

        assertThat(findings()).isEmpty();
        assertThat(server.configuration()).content().contains("<deployment name=\"lanner.rar\"");
        assertThat(server.install("--default")).contains("Changed nothing.");
    }

    @Test
    void theNodeIdStaysWhileTheLogHasATransaction() throws IOException {
        Path records = server.dataDirectory()
                .resolveSibling("tx-object-store/ShadowNoFileLockStore/defaultStore/StateManager/BasicAction");
        Files.writeString(Files.createDirectories(records).resolve("0_ffff7f000001_1_1_1"), "a record");
        String before = Files.readString(server.configuration());

        assertThat(server.install()).contains("node id is still the default", "has records in");
        assertThat(server.configuration()).hasContent(before);
    }

    @Test
    void aConfigurationWithoutBeansIsRefused() {
        assertThatThrownBy(() -> server.install("--config=standalone.xml"))
                .hasMessageEndingWith(
                        "failed: standalone.xml has no message-driven beans. Use WildFly with standalone-full.xml.\n");
    }

    private List<String> findings() {
        return ServerChecks.of(server.dataDirectory(), null);
    }
}
