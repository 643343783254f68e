package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server with a broken installation runs its statements, and says what to mend. */
class InstallationTest {
    private interface Damage {
        void to(Path library) throws Exception;
    }

    private static void assertRunsAndSays(String cause, Damage damage) throws Exception {
        try (Sandbox sandbox = new Sandbox(Map.of())) {
            damage.to(sandbox.home().resolve("auxlib/libballast.so"));
            try (Session hive = sandbox.start(Sandbox.QUICK).connect()) {
                hive.sql("create external table t (id int) partitioned by (k string)");
                Run run = hive.run("insert into t values (1, 'a'), (2, 'b')");
                assertEquals(List.of("1\ta", "2\tb"), hive.sql("select * from t"));
                assertEquals("error", HiveCase.outcome(run.decision()));
                assertEquals(1, run.lines().size());
                assertTrue(run.lines().get(0).contains(cause), run.lines()::toString);
            }
        }
    }

    @Test
    void aMissingLibrary() throws Exception {
        assertRunsAndSays("libballast.so is missing", Files::delete);
    }

    @Tag("slow")
    @Test
    void aLibraryOfAnotherVersion() throws Exception {
        assertRunsAndSays("libballast.so is version 9", library -> Files.writeString(library,
            Files.readString(library, StandardCharsets.ISO_8859_1).replaceAll("(libballast version )\\d",
            "$19"),
            StandardCharsets.ISO_8859_1));
    }

    @Tag("slow")
    @Test
    void aFileThatIsNoLibrary() throws Exception {
        assertRunsAndSays("cannot load", library -> Files.writeString(library, "not ELF ".repeat(100)));
    }
}
