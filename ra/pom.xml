<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-ra</artifactId>
  <packaging>rar</packaging>
  <name>Lanner resource adapter</name>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-net</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.jms</groupId>
      <artifactId>jakarta.jms-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.resource</groupId>
      <artifactId>jakarta.resource-api</artifactId>
      <scope>provided</scope>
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
    <!-- Without a provider, Payara loses what the journal logs. WildFly substitutes its own. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- Both servers take the adapter's name from the file's. -->
    <finalName>lanner</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>adapter</classifier>
              <outputDirectory>${project.build.directory}/lanner</outputDirectory>
              <archive>
                <manifestEntries>
                  <Automatic-Module-Name>io.lanner.ra</Automatic-Module-Name>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-rar-plugin</artifactId>
        <version>3.0.0</version>
        <configuration>
          <includeJar>false</includeJar>
          <rarResources>
            <rarResource>
              <directory>${project.basedir}/..</directory>
              <targetPath>META-INF</targetPath>
              <includes>
                <include>LICENSE</include>
                <include>THIRD-PARTY.txt</include>
              </includes>
            </rarResource>
          </rarResources>
          <archive>
            <manifestEntries>
              <!-- The journal needs sun.misc.Unsafe, which WildFly hides otherwise. -->
              <Dependencies>jdk.unsupported</Dependencies>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
