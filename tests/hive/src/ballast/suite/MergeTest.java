package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive's job that merges small files changes some rows, so Ballast never sets it off. */
@Tag("twins")
class MergeTest extends HiveCase {
    private static final String TABLE =
        "create external table $t (id string, v string) partitioned by (k string) ";
    private static final String SERDE = "row format serde 'org.apache.hadoop.hive.serde2.";

    private String insert;

    static boolean merged(Run run) {
        return run.tasks().stream().anyMatch(task -> task.vertex().startsWith("File Merge"));
    }

    @BeforeEach
    void askForMerging() throws Exception {
        hive.sql(LaneCase.SETTINGS + "; set hive.merge.tezfiles=true; set hive.merge.mapredfiles=true");
        insert = "insert into $t partition (k) select id, concat(v, 'C:\\\\\\\\dir'), k from " + skewed;
    }

    @ParameterizedTest(name = "no partition gets a second small file: {0}")
    @ValueSource(strings = {"stored as orc", SERDE + "JsonSerDe'", SERDE + "OpenCSVSerde'"})
    void noSmallFileIsAdded(String storage) throws Exception {
        Twins twins = twins(TABLE + storage, insert);
        assertFalse(merged(twins.on()));
        assertEquals(twins.stock().files, twins.routed().files);
        assertTrue(candidate(twins.decision(), "lanes").has("refused"), twins.decision()::toString);
    }

    @Tag("slow")
    @ParameterizedTest(name = "large pieces are spread, and the merge is skipped, on {0}")
    @CsvSource({"tez", "mr"})
    void largePiecesAreNotMerged(String engine) throws Exception {
        hive.sql("set hive.execution.engine=" + engine + "; set hive.merge.smallfiles.avgsize=2000");
        Twins twins = twins(TABLE, insert);
        assertEquals(List.of("route", "skip-merge"), shaping(twins.decision()), twins.decision()::toString);
        assertTrue(twins.decision().path("skip_merge").asBoolean());
        assertFalse(merged(twins.on()));
        assertTrue(twins.routed().files > twins.stock().files);
    }

    @Test
    void withoutSkipMergeNothingIsSpread() throws Exception {
        hive.sql("set hive.merge.smallfiles.avgsize=2000; set ballast.moves.off=skip-merge");
        Twins twins = twins(TABLE, insert);
        assertTrue(candidate(twins.decision(), "route").get("refused").asText().contains("merges small"));
        assertEquals(twins.stock().files, twins.routed().files);
    }
}
