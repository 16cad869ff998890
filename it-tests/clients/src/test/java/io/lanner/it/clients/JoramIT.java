package io.lanner.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.testing.Deployment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.jtests.jms.admin.Admin;

/** Runs every Joram JMS test, each against a fresh queue manager. */
class JoramIT {
    private static final String PACKAGE = "org/objectweb/jtests/jms/conform/";

    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> joram() throws Exception {
        List<TestCase> tests = new ArrayList<>();
        for (String name : testClassNames()) {
            for (junit.framework.Test test : Collections.list(new TestSuite(Class.forName(name)).tests())) {
                tests.add((TestCase) test);
            }
        }
        assertThat(tests).hasSize(196);
        return tests.stream().map(test -> DynamicTest.dynamicTest(test.toString(), () -> run(test)));
    }

    private void run(TestCase test) throws Throwable {
        Path data = Files.createTempDirectory(directory, "manager");
        Deployment deployment = new Deployment(data);
        JoramAdmin.useManager(deployment.url("autoCreate=true"));
        try {
            test.runBare();
        } finally {
            JoramAdmin.closeFactories();
            deployment.close();
            try (Stream<Path> files = Files.walk(data)) {
                files.map(Path::toFile).filter(File::isFile).forEach(File::delete);
            }
        }
    }

    private static List<String> testClassNames() throws Exception {
        try (ZipFile jar = new ZipFile(new File(
                Admin.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
            return jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.startsWith(PACKAGE) && name.endsWith("Test.class"))
                    .map(name -> name.replace(".class", "").replace('/', '.'))
                    .sorted()
                    .toList();
        }
    }
}
