<?xml version="1.0" encoding="UTF-8"?>
<!-- Hive 4.0.0. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>hive-4.0.1</artifactId><version>0</version>
    <relativePath>4.0.1.xml</relativePath>
  </parent>
  <artifactId>hive-4.0.0</artifactId>

  <properties>
    <hive.version>4.0.0</hive.version>
    <tez.version>0.10.3</tez.version>
  </properties>
</project>
