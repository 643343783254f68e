<?xml version="1.0" encoding="UTF-8"?>
<!-- Stand-ins for two classes of Tez's local mode. They come first on the sandbox's class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>hive-4.0.1</artifactId><version>0</version>
    <relativePath>../../../tools/sandbox/versions/4.0.1.xml</relativePath>
  </parent>
  <artifactId>local</artifactId>
</project>
