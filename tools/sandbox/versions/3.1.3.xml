<?xml version="1.0" encoding="UTF-8"?>
<!-- Hive 3.1.3. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>parent</artifactId><version>0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>
  <artifactId>hive-3.1.3</artifactId>
  <packaging>pom</packaging>

  <properties>
    <hive.version>3.1.3</hive.version>
    <hadoop.version>3.1.0</hadoop.version>
    <tez.version>0.9.1</tez.version>
    <schema.artifact>hive-standalone-metastore</schema.artifact>
    <schema.version>3.1.3</schema.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-service</artifactId>
      <version>${hive.version}</version>
      <exclusions>
        <exclusion><groupId>org.pentaho</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.hbase</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.glassfish</groupId><artifactId>javax.el</artifactId></exclusion>
        <exclusion><groupId>org.apache.directory.client.ldap</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>co.cask.tephra</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
