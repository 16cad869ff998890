package io.lanner.ra;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void theArrowsBetweenItsPackagesRunOneWay() {
        slices().matching("io.lanner.(**)")
                .should()
                .beFreeOfCycles()
                .check(new ClassFileImporter().importPackages("io.lanner.ra"));
    }

    @Test
    void theAdapterReachesTheQueueManagerOnlyThroughJms() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.lanner.engine..", "io.lanner.store..", "io.lanner.embedded..")
                .check(new ClassFileImporter().importPackages("io.lanner.ra"));
    }
}
