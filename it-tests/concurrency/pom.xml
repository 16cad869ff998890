<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-it-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-it-concurrency</artifactId>
  <name>Lanner concurrency tests</name>
  <description>The lock-free code, under jcstress.</description>

  <properties>
    <jcstress.version>0.16</jcstress.version>
    <!-- The milliseconds for each test in each of jcstress's JVM configurations. -->
    <jcstress.time>100</jcstress.time>
    <!-- jcstress generates a harness for each test, which is not written for Error Prone. -->
    <errorprone.options>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-test-sources/.*</errorprone.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- jcstress lists each directory on its class path, so none may be missing. -->
    <outputDirectory>${project.build.testOutputDirectory}</outputDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <proc combine.self="override"/>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>org.openjdk.jcstress</groupId>
                  <artifactId>jcstress-core</artifactId>
                  <version>${jcstress.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>integration-test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipITs}</skip>
              <timeout>600000</timeout>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>test</classpathScope>
              <workingDirectory>${project.build.directory}</workingDirectory>
              <commandlineArgs>-classpath %classpath org.openjdk.jcstress.Main
                -c 2 -f 1 -fsm 1 -iters 1 -time ${jcstress.time} -sc false -af NONE -jvmArgs -XX:+UseSerialGC</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <jcstress.time>3000</jcstress.time>
      </properties>
    </profile>
  </profiles>
</project>
