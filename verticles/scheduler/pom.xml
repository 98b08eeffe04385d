<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stretto</groupId>
    <artifactId>stretto</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>stretto-scheduler</artifactId>
  <description>The per-query scheduler verticle, its policies and placement</description>

  <dependencies>
    <dependency>
      <groupId>dev.stretto</groupId>
      <artifactId>stretto-catalog</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stretto</groupId>
      <artifactId>stretto-exchange</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The benchmark measures scheduling on the simulator's clock and tables. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
