<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of Serve.java. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ballast</groupId><artifactId>bench-spark</artifactId><version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><version>4.0.1</version>
    </dependency>
  </dependencies>
</project>
