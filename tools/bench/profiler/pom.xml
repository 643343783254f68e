<?xml version="1.0" encoding="UTF-8"?>
<!-- The jar that holds the agent of ballast.bench.Profile. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ballast</groupId><artifactId>bench-profiler</artifactId><version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>tools.profiler</groupId><artifactId>async-profiler</artifactId><version>3.0</version>
    </dependency>
  </dependencies>
</project>
