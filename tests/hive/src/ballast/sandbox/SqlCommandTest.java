package ballast.sandbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.apache.commons.cli.ParseException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The options of {@code ./dev sql}. */
class SqlCommandTest {
    @TempDir
    Path folder;

    private static void assertRefused(String cause, Executable reading) {
        String message = assertThrows(ParseException.class, reading).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void badInputIsNamed() throws Exception {
        for (String setting : List.of("key", "=1", "a b=1")) {
            assertRefused("KEY=VALUE", () -> SqlCommand.site(List.of(setting)));
        }
        assertRefused("listen", () -> SqlCommand.site(List.of("hive.server2.thrift.port=1")));
        assertRefused("control character", () -> SqlCommand.site(List.of("a=\1")));
        assertRefused("not a file", () -> SqlCommand.jars(List.of(folder + "/none.jar")));
        Path text = Files.writeString(folder.resolve("text.jar"), "text");
        assertRefused("as a jar", () -> SqlCommand.jars(List.of(text.toString())));
    }

    private Path udf() throws Exception {
        Path source = Files.writeString(folder.resolve("Twice.java"), "public class Twice extends "
            + "org.apache.hadoop.hive.ql.exec.UDF { public int evaluate(int n) { return 2 * n; } }");
        Path jar = folder.resolve("a, b:c.jar");
        assertEquals(0, ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.out, "--release",
            "8", "-proc:none", "-Xlint:none", "-cp", Sandbox.classpath(), source.toString()));
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.out, "cf",
            jar.toString(), "-C", folder.toString(), "Twice.class"));
        return jar;
    }

    @Tag("slow")
    @Test
    void settingsAndJarsReachHiveAndOnlyTablesAreKept() throws Exception {
        Map<String, String> site = SqlCommand.site(List.of("my.key=first", "my.key=a=<b>"));
        try (Sandbox sandbox = new Sandbox(site).withJars(SqlCommand.jars(List.of(udf().toString())))) {
            try (Session hive = sandbox.start(Sandbox.QUICK).connect()) {
                assertEquals(List.of("my.key=a=<b>"), hive.sql("SET my.key"));
                assertTrue(hive.sql("SET hive.aux.jars.path").get(0).endsWith("added-1.jar"));
                assertEquals(List.of("42"), hive.sql("""
                    CREATE TEMPORARY FUNCTION twice AS 'Twice'; CREATE TABLE t (n int);
                    INSERT INTO t VALUES (21); SELECT sum(twice(n)) FROM t"""));
            }
            Files.createDirectories(sandbox.home().resolve("warehouse/t/.hive-staging_hive_1/-ext-10000"));
            SqlCommand.keep(sandbox, folder);
            assertFalse(ProcessHandle.of(sandbox.pid()).isPresent());
            assertTrue(Files.exists(folder.resolve("warehouse/t/000000_0")));
            assertFalse(Files.exists(folder.resolve("warehouse/t/.hive-staging_hive_1")));
        }
    }
}
