package io.lanner;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Keeps the arrows that docs/architecture.md draws. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.lanner");

    @Test
    void eachRoomIsUsedOnlyByThoseAboveIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("jms")
                .definedBy("io.lanner.jms..")
                .layer("embedded")
                .definedBy("io.lanner.embedded..")
                .layer("store")
                .definedBy("io.lanner.store..")
                .layer("engine")
                .definedBy("io.lanner.engine..")
                .layer("network")
                .definedBy("io.lanner.network..")
                .layer("spi")
                .definedBy("io.lanner.spi..")
                .layer("client")
                .definedBy("io.lanner.client..")
                .layer("jndi")
                .definedBy("io.lanner.jndi..")
                .layer("selector")
                .definedBy("io.lanner.selector..")
                .layer("jmx")
                .definedBy("io.lanner.jmx..")
                .whereLayer("jmx")
                .mayOnlyBeAccessedByLayers("embedded")
                .whereLayer("client")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("jndi")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("selector")
                .mayOnlyBeAccessedByLayers("jms", "engine")
                .whereLayer("jms")
                .mayOnlyBeAccessedByLayers("jndi", "client")
                .whereLayer("embedded")
                .mayOnlyBeAccessedByLayers("jms")
                .whereLayer("store")
                .mayOnlyBeAccessedByLayers("embedded")
                .whereLayer("engine")
                .mayOnlyBeAccessedByLayers("embedded", "store")
                .whereLayer("spi")
                .mayOnlyBeAccessedByLayers("client", "jms", "embedded", "engine", "network", "store", "jmx")
                .whereLayer("network")
                .mayOnlyBeAccessedByLayers("jms", "embedded")
                .check(CLASSES);
    }

    @Test
    void roomsFormNoCycle() {
        slices().matching("io.lanner.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theEngineKnowsNoFilesSocketsOrJakartaTypes() {
        noClasses()
                .that()
                .resideInAnyPackage("io.lanner.engine..", "io.lanner.spi..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "java.nio.file..", "java.nio.channels..", "java.net..", "io.netty..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.io\\..*File.*")
                .check(CLASSES);
    }

    @Test
    void theEngineTakesItsTimeFromItsClock() {
        noClasses()
                .that()
                .resideInAPackage("io.lanner.engine..")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Thread.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheStoreKnowsArtemis() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.lanner.store..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.activemq..")
                .check(CLASSES);
    }

    @Test
    void theApiStandsAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.lanner.api..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("io.lanner.api..", "java..", "javax.transaction.xa..", "org.jspecify..")
                .check(CLASSES);
    }
}
