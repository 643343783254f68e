<?xml version="1.0" encoding="UTF-8"?>
<!-- Hive 4.1.0. Its hive-exec holds the metastore too. HiveServer2's classes are taken from its
     standalone JDBC jar, which renames the libraries that they use: Unshade.java undoes that. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>parent</artifactId><version>0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>
  <artifactId>hive-4.1.0</artifactId>
  <packaging>pom</packaging>

  <properties>
    <hive.version>4.1.0</hive.version>
    <hadoop.version>3.4.1</hadoop.version>
    <tez.version>0.10.5</tez.version>
  </properties>

  <dependencies>
    <!-- What the two servers need besides. -->
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-common</artifactId>
      <version>${hive.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-serde</artifactId>
      <version>${hive.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-standalone-metastore-common</artifactId>
      <version>${hive.version}</version>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId><artifactId>antlr4-runtime</artifactId>
      <version>4.9.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.derby</groupId><artifactId>derby</artifactId>
    </dependency>
    <dependency>
      <groupId>org.datanucleus</groupId><artifactId>datanucleus-api-jdo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.datanucleus</groupId><artifactId>datanucleus-rdbms</artifactId>
    </dependency>
    <dependency>
      <groupId>org.datanucleus</groupId><artifactId>javax.jdo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId><artifactId>spring-jdbc</artifactId>
      <version>5.3.39</version>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId><artifactId>cron-utils</artifactId>
      <version>9.2.1</version>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId><artifactId>caffeine</artifactId>
      <version>2.8.4</version>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId><artifactId>opentelemetry-api</artifactId>
      <version>1.42.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId><artifactId>curator-recipes</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId><artifactId>apache-jsp</artifactId>
      <version>9.4.57.v20241219</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <artifactItems combine.children="append">
            <artifactItem>
              <groupId>org.apache.hive</groupId><artifactId>hive-jdbc</artifactId>
              <version>4.1.0</version><classifier>standalone</classifier>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
