<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of Generate.java. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ballast</groupId><artifactId>bench-tpcds</artifactId><version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.trino.tpcds</groupId><artifactId>tpcds</artifactId><version>1.4</version>
    </dependency>
  </dependencies>
</project>
