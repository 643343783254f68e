<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars with which the sandbox's Hive 4.0 reaches ballast.sandbox.ObjectStore. Hive has the rest. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ballast</groupId><artifactId>bench-s3a</artifactId><version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId><artifactId>hadoop-aws</artifactId><version>3.3.6</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency>
      <groupId>com.amazonaws</groupId><artifactId>aws-java-sdk-s3</artifactId><version>1.12.797</version>
    </dependency>
  </dependencies>
</project>
