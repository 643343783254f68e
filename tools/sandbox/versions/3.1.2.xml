<?xml version="1.0" encoding="UTF-8"?>
<!-- Hive 3.1.2. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>hive-3.1.3</artifactId><version>0</version>
    <relativePath>3.1.3.xml</relativePath>
  </parent>
  <artifactId>hive-3.1.2</artifactId>

  <properties>
    <hive.version>3.1.2</hive.version>
  </properties>
</project>
