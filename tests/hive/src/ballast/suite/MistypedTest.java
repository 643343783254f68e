package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ballast.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Without its cost-based planner, Hive folds a CASE to one branch, and leaves out the cast. */
@Tag("twins")
class MistypedTest extends HiveCase {
    /** Hive's own plan has no shuffle. Writing is priced so that one would pay. */
    private Twins load(String type, String format, String value, boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        hive.sql("set hive.cbo.enable=false; set hive.stats.column.autogather=false;"
            + "set ballast.slots=24; set ballast.costs=read=1,shuffle=1,write=100,start=0.01,load=0.01");
        String source = source("id int, f float, k int", ROWS, i -> i + "\t0." + i + "\t" + i % 4);
        hive.sql("analyze table " + source + " compute statistics for columns");
        return twins("create external table $t (id int, v " + type + ") partitioned by (k int) stored as "
            + format, "insert into $t partition (k) select id, " + value + ", k from " + source);
    }

    @ParameterizedTest(name = "{2} as a {0} in {1}, vectorized: {3}")
    @CsvSource(delimiter = '|', value = {
        "string | textfile | case when 1 = 1 then id else 'x' end | false",
        "string | textfile | case when 1 = 1 then id else 'x' end | true",
        "double | textfile | case when 1 = 1 then f else 1d end | false",
        "double | textfile | case when 1 = 1 then f else 1d end | true",
        "bigint | orc | case when 1 = 1 then id else 1L end | true"})
    void suchAPlanGetsNoShuffle(String type, String format, String value, boolean vectorized)
        throws Exception {
        Twins twins = load(type, format, value, vectorized);
        assertTrue(List.of("load").containsAll(moves(twins.decision())), twins.decision()::toString);
        assertTrue(twins.decision().toString().contains(" for " + type), twins.decision()::toString);
    }

    @Test
    void withACastItDoes() throws Exception {
        Twins twins =
            load("string", "textfile", "case when 1 = 1 then cast(id as string) else 'x' end", false);
        assertTrue(moves(twins.decision()).contains("sort"), twins.decision()::toString);
    }

    /** A text table's writer is not asked for its types, so the statistics must mind them. */
    @Test
    void statisticsAreThoseOfHive() throws Exception {
        assumeTrue(Sandbox.isHive3(), "Hive 4 fails to gather them");
        vectorize(false, false);
        hive.sql("set hive.cbo.enable=false");
        Twins twins = twins("create external table $t (id int, v string)",
            "insert into $t select id, case when 1 = 1 then id else 'x' end from " + skewed);
        assertEquals(2, twins.stock().wholeStatistics().size());
        assertEquals(twins.stock().wholeStatistics(), twins.routed().wholeStatistics());
    }
}
