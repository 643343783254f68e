<?xml version="1.0" encoding="UTF-8"?>
<!-- What is the same on every Hive: the hook's class, the JNI loader, and the code that runs in tasks. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ballast</groupId><artifactId>parent</artifactId><version>0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>common</artifactId>

  <build>
    <!-- Meson builds the kernel first. Maven passes over a folder that it cannot find, so
         scripts/maven.sh looks for the kernel in the jar. -->
    <resources>
      <resource>
        <directory>${ballast.kernel}</directory>
        <includes><include>libballast-kernel.so</include></includes>
        <targetPath>ballast/task/kernel</targetPath>
      </resource>
    </resources>
  </build>
</project>
