<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-it-servers</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-it-wildfly</artifactId>
  <name>Lanner tests on WildFly</name>

  <properties>
    <lanner.server>wildfly</lanner.server>
    <lanner.server.home>${project.build.directory}/wildfly-${wildfly.version}</lanner.server.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-it-suite</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.wildfly.arquillian</groupId>
      <artifactId>wildfly-arquillian-container-managed</artifactId>
      <version>5.1.0.Final</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <artifactItems>
            <artifactItem>
              <groupId>org.wildfly</groupId>
              <artifactId>wildfly-dist</artifactId>
              <version>${wildfly.version}</version>
              <type>zip</type>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>demo</id>
      <properties>
        <skipServer>false</skipServer>
      </properties>
      <build>
        <plugins>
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
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <arguments>
                    <argument>-Dlanner.root=${lanner.root}</argument>
                    <argument>-Dlanner.server=${lanner.server}</argument>
                    <argument>-Dlanner.server.home=${lanner.server.home}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.lanner.it.server.Demo</argument>
                  </arguments>
                  <longClasspath>true</longClasspath>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- With -T, this waits for the reliability tests, whose elections it would starve. -->
    <profile>
      <id>parallel</id>
      <dependencies>
        <dependency>
          <groupId>io.lanner</groupId>
          <artifactId>lanner-it-reliability</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
