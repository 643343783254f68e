<?xml version="1.0" encoding="UTF-8"?>
<!-- ./dev bench and demo. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>hive-4.0.1</artifactId><version>0</version>
    <relativePath>../../tools/sandbox/versions/4.0.1.xml</relativePath>
  </parent>
  <artifactId>bench</artifactId>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>ballast</groupId><artifactId>ballast</artifactId><version>0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>ballast</groupId><artifactId>server</artifactId><version>0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>ballast</groupId><artifactId>sandbox</artifactId><version>0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>
