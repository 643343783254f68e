package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers on which the kernel does not load. */
@Tag("slow")
class NoKernelTest extends OwnServerCase {
    /** Where an ELF file names its processor, and the number of 64-bit ARM. */
    private static final int PROCESSOR = 18;
    private static final byte ARM = (byte) 183;

    @BeforeAll
    static void startWithAKernelForAnotherProcessor(@TempDir Path auxlib) throws Exception {
        FileUtils.copyDirectory(Sandbox.ROOT.resolve("build/auxlib").toFile(), auxlib.toFile());
        try (FileSystem jar = FileSystems.newFileSystem(auxlib.resolve("ballast.jar"))) {
            Path kernel = jar.getPath("ballast/task/kernel/libballast-kernel.so");
            byte[] bytes = Files.readAllBytes(kernel);
            bytes[PROCESSOR] = ARM;
            Files.write(kernel, bytes);
        }
        server = new Sandbox(Map.of()).install(auxlib).start(Sandbox.QUICK);
    }

    private static long warnings(Twins twins) {
        return twins.on().lines().stream().filter(line -> line.contains("a worker could not load")).count();
    }

    @Test
    void theTableIsTheSameAndBallastSaysSoOnce() throws Exception {
        hive.sql(Sandbox.sortAlways());
        String ddl = "create external table $t (id int, v string) partitioned by (k string) "
            + "clustered by (v) sorted by (id desc) into 2 buckets stored as orc";
        String insert = "insert into $t select id, v, k from " + skewed;
        Twins first = twins(ddl, insert);
        assertTrue(moves(first.decision()).containsAll(List.of("route", "blocks", "statistics")),
            first.decision()::toString);
        assertEquals(first.stock().wholeStatistics(), first.routed().wholeStatistics());
        assertEquals(ROWS, logged("rows from (\\d+) records"));
        assertEquals(1, warnings(first));

        Twins second = twins(ddl, insert);
        assertFalse(moves(second.decision()).contains("blocks"));
        assertTrue(candidate(second.decision(), "statistics").path("refused").asText()
            .contains("could not load"));
        assertEquals(0, warnings(second));
    }
}
