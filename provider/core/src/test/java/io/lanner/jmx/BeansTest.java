package io.lanner.jmx;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.Message;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The beans of a running queue manager, through the platform's server. */
class BeansTest {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    @Test
    void beansFollowTheQueuesAndGoWithTheirManager(@TempDir Path directory) throws Exception {
        String location = "manager=" + ObjectName.quote(directory.toRealPath().toString());
        ObjectName orders =
                new ObjectName("io.lanner:type=Queue," + location + ",name=" + ObjectName.quote("or*ders=1"));
        try (QueueManager manager = Lanner.connect("embedded:" + directory)) {
            manager.create("or*ders=1", QueueProperties.NONE.withQuotaKb(2));
            manager.open("or*ders=1", Access.SEND).send(Message.of("one"));
            await().until(() -> server.isRegistered(orders));

            assertThat(server.getAttribute(orders, "Messages")).isEqualTo(1L);
            assertThat(server.getAttribute(orders, "QuotaBytes")).isEqualTo(2048L);
            assertThat(server.getAttribute(orders, "Consumers")).isEqualTo(0);
            assertThat(server.getAttribute(orders, "Arrived")).isEqualTo(1L);
            assertThat(server.getAttribute(orders, "State")).isEqualTo("NO_CONSUMER");

            ObjectName itself = new ObjectName("io.lanner:type=QueueManager," + location);
            await().until(() -> server.isRegistered(itself));
            assertThat((String[]) server.getAttribute(itself, "Problems"))
                    .containsExactly("or*ders=1: It has messages and no consumer.");

            manager.update("or*ders=1", QueueProperties.NONE.withQuotaKb(QueueProperties.UNLIMITED));
            assertThat(server.getAttribute(orders, "QuotaBytes")).isEqualTo(-1L);

            manager.delete("or*ders=1");
            await().until(() -> !server.isRegistered(orders));
        }
        assertThat(server.queryNames(new ObjectName("io.lanner:*," + location), null))
                .isEmpty();
    }

    @Test
    void theManagersBeanNamesWhatHoldsItsMemory(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("lanner.properties"), "memoryLimit=1024");
        ObjectName itself = new ObjectName("io.lanner:type=QueueManager,manager="
                + ObjectName.quote(directory.toRealPath().toString()));
        try (QueueManager manager = Lanner.connect("embedded:" + directory)) {
            manager.create("prices");
            manager.open("prices", Access.SEND)
                    .send(Message.of(new byte[50_000]).withDelivery(Delivery.EXPRESS));
            await().until(() -> server.isRegistered(itself));

            assertThat((CompositeData[]) server.getAttribute(itself, "Memory"))
                    .filteredOn(pool -> pool.get("pool").equals("express"))
                    .singleElement()
                    .satisfies(pool -> {
                        assertThat(pool.get("limitBytes")).isEqualTo(1L << 20);
                        assertThat((Long) pool.get("usedBytes")).isGreaterThan(50_000);
                        assertThat((CompositeData[]) pool.get("holders"))
                                .extracting(holder -> holder.get("name"))
                                .containsExactly("queue 'prices'");
                    });
        }
    }
}
