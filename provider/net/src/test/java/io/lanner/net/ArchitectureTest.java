package io.lanner.net;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Keeps the arrows that docs/architecture.md draws. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.lanner.net");

    @Test
    void theNetworkKnowsThePortAndNothingBehindOrAboveIt() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.lanner.net",
                        "io.lanner.api",
                        "io.lanner.spi",
                        "io.lanner.srmp",
                        "io.lanner.network",
                        "io.lanner.support",
                        "io.netty..",
                        "java..",
                        "javax..",
                        "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void onlyWhatTheServiceLoaderNeedsIsPublic() {
        classes()
                .that()
                .areTopLevelClasses()
                .and()
                .arePublic()
                .should()
                .be(NettyNetwork.class)
                .check(CLASSES);
    }
}
