<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanner</groupId>
    <artifactId>lanner-it-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanner-it-reliability</artifactId>
  <name>Lanner reliability tests</name>
  <description>Process kills, backlogs beyond the heap, and fuzzing.</description>

  <properties>
    <!-- Only the backlog profile fetches what this needs. -->
    <uncompiled>**/ArtemisBroker.java</uncompiled>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lanner</groupId>
      <artifactId>lanner-net</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <configuration>
            <executable>${java.home}/bin/java</executable>
            <classpathScope>test</classpathScope>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <testExcludes>
            <testExclude>${uncompiled}</testExclude>
          </testExcludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
        <executions>
          <!-- The benchmark starts its child JVMs in the same way. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/lanner/it/child/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-Xmx1g</argLine>
          <failIfNoTests>true</failIfNoTests>
          <!-- The number of kills has no limit. Each child JVM has its own. -->
          <forkedProcessTimeoutInSeconds>0</forkedProcessTimeoutInSeconds>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- mvn -q verify -pl it-tests/reliability -am -DskipTests -Pbacklog -->
    <profile>
      <id>backlog</id>
      <properties>
        <uncompiled>nothing</uncompiled>
        <backlog.artemisHeap>4g</backlog.artemisHeap>
      </properties>
      <dependencies>
        <!-- Named again, since the server needs the parts that lanner-core excludes. -->
        <dependency>
          <groupId>org.apache.artemis</groupId>
          <artifactId>artemis-journal</artifactId>
          <version>${artemis.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.artemis</groupId>
          <artifactId>artemis-jakarta-server</artifactId>
          <version>${artemis.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>backlog</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <arguments>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.lanner.it.backlog.Benchmark</argument>
                    <argument>${project.build.directory}/backlog</argument>
                    <argument>${backlog.artemisHeap}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- mvn -q verify -pl it-tests/reliability -am -DskipTests -Pfuzz -->
    <profile>
      <id>fuzz</id>
      <properties>
        <fuzz.seconds>120</fuzz.seconds>
        <fuzz.targets>frames,manifest,messages,objects,selectors,names,wire</fuzz.targets>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>fuzz</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <arguments>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.lanner.it.fuzz.Fuzzing</argument>
                    <argument>${project.build.directory}/fuzz</argument>
                    <argument>${fuzz.seconds}</argument>
                    <argument>${fuzz.targets}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
