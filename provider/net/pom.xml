<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-provider</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-net</artifactId>
  <name>Lanner network</name>
  <description>The listener, and clients of remote queue managers.</description>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
      <version>${netty.version}</version>
    </dependency>

    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The tests of lanner-core's two APIs, with a listener between them and their queue manager. -->
          <execution>
            <id>remote</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <dependenciesToScan>
                <dependency>io.lanner:lanner-core:test-jar</dependency>
              </dependenciesToScan>
              <includes>
                <include>io/lanner/jms/*Test.java</include>
                <include>io/lanner/client/*Test.java</include>
              </includes>
              <excludedGroups>embedded</excludedGroups>
              <systemPropertyVariables>
                <lanner.test.remote>true</lanner.test.remote>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Other modules' tests use the proxy. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/lanner/net/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
