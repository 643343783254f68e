package ballast.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark's own arithmetic and guards. Nothing here is timed. */
class BenchTest {
    @Test
    void aSpreadHasTheMedian() {
        assertEquals(new Spread(2, 1, 9), Spread.of(DoubleStream.of(9, 1, 2)));
        assertEquals(new Spread(3, 1, 9), Spread.of(DoubleStream.of(9, 1, 2, 4)));
    }

    @Test
    void aDifferenceHasTheSignTestsRange() {
        double[] twelve = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 900};
        assertEquals(new Difference(6.5, 3, 10), Difference.of(twelve, new double[12]));
        assertEquals(new Difference(2, 1, 7), Difference.of(new double[] {5, 9, 3}, new double[] {4, 2, 1}));
    }

    @Test
    void theTasksCpuIsReadFromTezsSummary() {
        assertEquals(12.5, new Clock(List.of("INFO  :   VERTICES   DURATION(ms)   CPU_TIME(ms)   GC_TIME(ms)",
            "INFO  :      Map 1    4100.00      10,000     70     10,000     10,061",
            "INFO  :  Reducer 2     133.00       2,500      0     10,061          0")).taskCpu());
    }

    @Test
    void aWrongChoiceIsNamed() {
        Map.of("--rounds=0", "--rounds", "--only=(", "regular expression", "--only=cold", "hot, buckets")
            .forEach((argument, words) -> assertTrue(assertThrows(Refusal.class,
                () -> Choices.parse(new String[] {argument})).getMessage().contains(words)));
        assertTrue(Choices.parse(new String[] {"--only", " HOT "}).has("hot"));
        assertFalse(Choices.parse(new String[0]).has("kept-back"));
    }

    @Test
    void theManualsRowsForAnotherServerAreAccepted() {
        assertEquals(300_000_000, Choices.parse(new String[] {"--rows", "300000000"}).rows());
    }

    @Tag("slow")
    @Test
    void aPlanThatWritesOtherRowsIsCaught() throws Exception {
        try (Session hive = Sandbox.shared().connect()) {
            Track track = new Track(Sandbox.shared(), hive, Workload.HOT, "verified", 2000);
            Plan stock = track.plans.stock();
            assertTrue(track.run(stock).files() > 50);
            for (String fault : List.of(stock.statement() + " where id > 0",
                stock.statement().replace("advertiser from", "if(id = 0, 'moved', advertiser) from"))) {
                Plan wrong = new Plan("wrong", Plan.Kind.PEER, stock.settings(), fault);
                Refusal refusal = assertThrows(Refusal.class, () -> track.run(wrong));
                assertTrue(refusal.getMessage().contains("WRONG"));
                track.reset();
            }
        }
    }

    @Tag("slow")
    @Test
    void anotherServerIsMeasuredAndLeftClean(@TempDir Path out) throws Exception {
        Sandbox server = Sandbox.shared();
        Bench.run(Choices.parse(new String[] {"--quick", "--rows=20000", "--only=hot",
            "--plans=stock|ballast", "--url=" + server.url(), "--out=" + out}));
        JsonNode plans = Report.JSON.readTree(out.resolve("bench.json").toFile()).at("/races/0/plans");
        assertEquals(List.of("stock", "Ballast"), plans.findValuesAsText("name"));
        for (String measure : List.of("statement", "hook", "job", "loading", "files", "bytes")) {
            assertTrue(plans.at("/1/measures/" + measure + "/median").asDouble() > 0, measure);
        }
        assertTrue(Files.readString(out.resolve("bench.svg")).contains(" files</text>"));
        try (Session hive = server.connect()) {
            assertFalse(hive.sql("show databases").toString().contains("ballast_bench"));
        }
    }
}
