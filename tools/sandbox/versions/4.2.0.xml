<?xml version="1.0" encoding="UTF-8"?>
<!-- Hive 4.2.0's compiler, engine and metastore, behind the HiveServer2 classes of 4.1.0. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>hive-4.1.0</artifactId><version>0</version>
    <relativePath>4.1.0.xml</relativePath>
  </parent>
  <artifactId>hive-4.2.0</artifactId>

  <properties>
    <hive.version>4.2.0</hive.version>
  </properties>
</project>
