<?xml version="1.0" encoding="UTF-8"?>
<!-- What every version of the sandbox shares. These files only resolve jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ballast</groupId>
  <artifactId>common</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <!-- The metastore's SQL schema is in an archive of this name, and in no jar. -->
  <properties>
    <schema.artifact>hive-standalone-metastore-server</schema.artifact>
    <schema.version>4.0.1</schema.version>
  </properties>

  <!-- The versions that Hive's own distribution ships. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.hive</groupId><artifactId>hive</artifactId>
        <version>${hive.version}</version><type>pom</type><scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-exec</artifactId>
      <version>${hive.version}</version>
      <exclusions>
        <exclusion><groupId>org.pentaho</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId><artifactId>hadoop-client</artifactId>
      <version>${hadoop.version}</version>
      <exclusions>
        <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId><artifactId>hadoop-hdfs</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.tez</groupId><artifactId>tez-dag</artifactId>
      <version>${tez.version}</version>
      <exclusions>
        <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.tez</groupId><artifactId>tez-mapreduce</artifactId>
      <version>${tez.version}</version>
      <exclusions>
        <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>2.8</version>
        <configuration>
          <!-- Second copies of Hadoop and of the logger. -->
          <excludeArtifactIds>hadoop-client-api,slf4j-reload4j,slf4j-log4j12</excludeArtifactIds>
          <artifactItems>
            <artifactItem>
              <groupId>org.apache.hive</groupId><artifactId>${schema.artifact}</artifactId>
              <version>${schema.version}</version><classifier>bin</classifier><type>tar.gz</type>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
