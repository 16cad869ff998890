<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-example-spring-boot</artifactId>
  <name>Lanner example: Spring Boot</name>

  <properties>
    <argLine>${quickStart}</argLine>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>4.2.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jms</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Boot brings Netty 4.2, which does without sun.misc.Unsafe on JDK 25 unless it is allowed. The journal needs it. -->
    <profile>
      <id>allow-unsafe</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <argLine>${quickStart} --sun-misc-unsafe-memory-access=allow</argLine>
      </properties>
    </profile>
  </profiles>
</project>
