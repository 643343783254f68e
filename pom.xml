<?xml version="1.0" encoding="UTF-8"?>
<!-- The Java modules. Meson runs Maven on this file, through scripts/maven.sh. Each module is compiled
     against the Hive that its properties name. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ballast</groupId>
  <artifactId>parent</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <modules>
    <module>java-bridge/common</module>
    <module>java-bridge/hive3</module>
    <module>java-bridge/hive4</module>
    <module>tools/sandbox/server</module>
    <module>tools/sandbox/local</module>
    <module>tools/sandbox/client</module>
    <module>tools/bench</module>
    <module>tests/fixtures</module>
    <module>tests/hive</module>
  </modules>

  <properties>
    <hive.version>4.0.1</hive.version>
    <hadoop.version>3.3.6</hadoop.version>
    <tez.version>0.10.4</tez.version>
    <!-- The metastore's SQL schema is in an archive of this name, and in no jar. -->
    <schema.artifact>hive-standalone-metastore-server</schema.artifact>
    <schema.version>4.0.1</schema.version>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Meson gives these three. -->
    <ballast.output>${project.basedir}/target</ballast.output>
    <ballast.kernel>${project.basedir}/kernel</ballast.kernel>
    <ballast.version>0</ballast.version>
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
    <sourceDirectory>src</sourceDirectory>
    <directory>${ballast.output}/${project.artifactId}</directory>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <proc>none</proc>
          <!-- Hive's own jars trip the three lints that are off. -->
          <compilerArgs>
            <arg>-Werror</arg><arg>-Xlint:all,-path,-classfile,-options</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifestEntries>
              <Implementation-Version>${ballast.version}</Implementation-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <!-- The tests need a sandbox, so ./dev runs them. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <executions><execution><id>default-test</id><phase>none</phase></execution></executions>
      </plugin>
      <!-- With this, ./dev gets the jars of each Hive in tools/sandbox/versions. -->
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
