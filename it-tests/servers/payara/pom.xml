<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-it-servers</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-it-payara</artifactId>
  <name>Lanner tests on Payara</name>

  <properties>
    <lanner.server>payara</lanner.server>
    <lanner.server.home>${project.build.directory}/payara6</lanner.server.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-it-suite</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>fish.payara.arquillian</groupId>
      <artifactId>arquillian-payara-server-remote</artifactId>
      <version>3.1</version>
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
              <groupId>fish.payara.distributions</groupId>
              <artifactId>payara</artifactId>
              <version>6.2025.9</version>
              <type>zip</type>
            </artifactItem>
          </artifactItems>
        </configuration>
        <executions>
          <execution>
            <id>copy-micro</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <skip>${skipServer}</skip>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <artifactItems combine.self="override">
                <artifactItem>
                  <groupId>fish.payara.extras</groupId>
                  <artifactId>payara-micro</artifactId>
                  <version>6.2025.10</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- With -T, this waits for WildFly's tests, which choose the same ports. -->
    <profile>
      <id>parallel</id>
      <dependencies>
        <dependency>
          <groupId>io.lanner</groupId>
          <artifactId>lanner-it-wildfly</artifactId>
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
