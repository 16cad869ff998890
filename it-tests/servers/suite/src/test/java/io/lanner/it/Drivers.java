package io.lanner.it;

import io.lanner.it.xa.Step;
import io.lanner.it.xa.TrippingDataSource;
import io.lanner.it.xa.Tripwire;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.postgresql.Driver;

/** Builds the JDBC driver that the tests install in a server. */
final class Drivers {
    static final String TRIPPING = "postgresql.jar";

    private Drivers() {}

    /** Writes PostgreSQL's driver with the tripwire added, so that a data source and a bean share one copy of that. */
    static Path tripping(Path directory) throws URISyntaxException {
        File stock = new File(
                Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path jar = directory.resolve(TRIPPING);
        ShrinkWrap.createFromZipFile(JavaArchive.class, stock)
                .addClasses(Step.class, Tripwire.class, TrippingDataSource.class)
                .as(ZipExporter.class)
                .exportTo(jar.toFile());
        return jar;
    }
}
