<?xml version="1.0" encoding="UTF-8"?>
<!-- Paste these properties into HiveServer2's hive-site.xml. Where a hook is set already, add
     Ballast's class to the end of its comma-separated list. docs/settings.md has the rest. -->
<configuration>
  <property>
    <name>hive.exec.pre.hooks</name>
    <value>ballast.hive.BallastHook</value>
  </property>
  <property>
    <name>hive.semantic.analyzer.hook</name>
    <value>ballast.hive.BallastHook</value>
    <description>Optional: lets Ballast add Hive's sorted shuffle to a plan.
      It must be the last in the list</description>
  </property>
  <property>
    <name>hive.exec.post.hooks</name>
    <value>ballast.hive.BallastHook</value>
    <description>Optional: lets Ballast learn from each run, and log the time that it saved</description>
  </property>
  <property>
    <name>hive.exec.failure.hooks</name>
    <value>ballast.hive.BallastHook</value>
    <description>Optional: a statement that failed after a change runs unchanged next time</description>
  </property>
  <property>
    <name>hive.security.authorization.sqlstd.confwhitelist.append</name>
    <value>ballast\..*</value>
    <description>Lets users SET Ballast's settings under Ranger or SQL-standard authorization.
      If it is set already, add a | and this pattern to its end</description>
  </property>
  <property>
    <name>ballast.mode</name>
    <value>apply</value>
    <description>apply, advise (decide and log, but change nothing) or off</description>
  </property>
</configuration>
