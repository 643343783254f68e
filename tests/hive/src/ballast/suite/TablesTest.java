package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of table gets the same rows, files and statistics with Ballast as without. */
class TablesTest extends HiveCase {
    private static final String PER_NODE = "hive.exec.max.dynamic.partitions.pernode";
    private static final Map<String, String> PROPERTIES = Map.of(
        "external", "",
        "insert-only", "tblproperties ('transactional'='true', 'transactional_properties'='insert_only')",
        "acid", "tblproperties ('transactional'='true')");

    @BeforeEach
    void sort() throws Exception {
        sortOnHive3();
    }

    @Tag("twins")
    @ParameterizedTest(name = "{0} {1}, {2} buckets, {3}, vectorized {4}")
    @CsvSource({"external, orc, 0, overwrite, true", "external, textfile, 3, into, false",
        "insert-only, parquet, 0, into, false", "insert-only, orc, 3, overwrite, true",
        "acid, orc, 0, overwrite, false", "acid, orc, 3, into, true"})
    void sameTable(String kind, String format, int buckets, String verb, boolean vectorized)
        throws Exception {
        vectorize(vectorized, buckets > 0);
        String layout = buckets == 0 ? "" : "clustered by (id) "
            + (kind.equals("acid") ? "" : "sorted by (id)")
            + " into " + buckets + " buckets";
        // The table is not empty, so that INTO must keep rows and OVERWRITE must drop them.
        String ddl = "create " + (kind.equals("external") ? kind : "") + " table $t (id int, v string)"
            + " partitioned by (k string) " + layout + " stored as " + format + " " + PROPERTIES.get(kind)
            + "; insert into $t partition (k='hot') values (-1, 'old')";
        String insert = "insert " + verb + " table $t partition (k) select id, v, k from " + skewed;
        if (Sandbox.isHive3() && kind.equals("insert-only")) {
            if (buckets > 0) { // with several, stock Hive fails on the manifests itself
                planOneReducer();
            }
            String decision = twins(ddl, insert).decision().toString();
            assertTrue(decision.contains(buckets > 0 ? "manifests"
                : format.equals("orc") ? "numbers of other writers" : "two attempts"), decision);
            return;
        }
        if (kind.equals("acid") && !Sandbox.routesAcid(buckets > 0)) {
            twins(ddl, insert).assertDeclined("shape", "ACID");
            return;
        }
        Twins twins = balancedTwins(ddl, insert, 1.15);
        assertEquals(buckets == 0 && LaneCase.allows(kind.equals("external") ? ""
            : kind.equals("acid") ? LaneCase.FULL_ACID : LaneCase.INSERT_ONLY), twins.laned());
        assertEquals(ROWS + (verb.equals("into") ? 1 : 0), twins.routed().allRows().size());
        assertTrue(twins.on().tasks().stream().filter(task -> task.vertex().equals("Map 1")).count() > 1);
        if (buckets > 0) {
            assertEquals(twins.stock().files, twins.routed().files);
            assertFalse(twins.routed().firstBucket.isEmpty());
        }
        assertSameColumnStatistics(twins);
    }

    static List<Arguments> everyCombination() {
        List<Arguments> all = new ArrayList<>();
        for (String kind : List.of("external", "insert-only", "acid")) {
            for (String format : kind.equals("acid") ? List.of("orc") : List.of("orc", "parquet",
                "textfile")) {
                for (int buckets : List.of(0, 3)) {
                    boolean flip = all.size() / 2 % 3 == 0;
                    all.add(Arguments.of(kind, format, buckets, "into", flip));
                    all.add(Arguments.of(kind, format, buckets, "overwrite", !flip));
                }
            }
        }
        return all;
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0} {1}, {2} buckets, {3}, vectorized {4}")
    @MethodSource
    void everyCombination(String kind, String format, int buckets, String verb, boolean vectorized)
        throws Exception {
        sameTable(kind, format, buckets, verb, vectorized);
    }

    @ParameterizedTest(name = "a bucket map join finds every row: {0} buckets on {1} reducers")
    @CsvSource({"2, 5", "8, 3"})
    void bucketMapJoin(int buckets, int reducers) throws Exception {
        hive.sql("set ballast.reducers=" + reducers + "; set " + PER_NODE + "=200");
        String layout = " clustered by (id) sorted by (id desc) into " + buckets + " buckets stored as orc";
        Twins twins = twins("create external table $t (id int, v string) partitioned by (k string)" + layout,
            "insert overwrite table $t partition (k) select id, v, k from " + skewed).assertApplied();
        assertEquals(reducers, twins.on().writers(twins.table()).length);

        hive.sql("set hive.auto.convert.join.noconditionaltask.size=" + 320_000 / buckets + ";"
            + "set hive.auto.convert.sortmerge.join=false;"
            + "set hive.convert.join.bucket.mapjoin.tez=true; set hive.explain.user=false;"
            + "set hive.disable.unsafe.external.table.operations=false");
        String join = "select count(*), sum(a.id) from " + twins.table() + " a join " + twins.offTable()
            + " b on a.id = b.id and a.k = 'hot' and b.k = 'hot'";
        assertTrue(hive.sql("explain " + join).toString().contains("CUSTOM_EDGE"));
        assertEquals(hive.sql("select count(*), sum(id) from " + skewed + " where k = 'hot'"),
            hive.sql(join));
    }

    @Tag("twins")
    @Test
    void staticKeysComeBeforeSeveralDynamicOnes() throws Exception {
        balancedTwins(
            "create external table $t (id int) partitioned by (day date, zone string, k string, n int)",
            "insert into $t partition (day='2024-02-29', zone='a/b', k, n) select id, k, n from " + skewed,
            1.1);
    }

    @Tag("twins")
    @Test
    void vectorizedBucketsAreRoutedFromHive4On() throws Exception {
        JsonNode decision = explain("insert into " + create("create external table $t (id int) partitioned "
            + "by (k string) clustered by (id) into 3 buckets") + " select id, k from " + skewed);
        assertEquals(Sandbox.isHive3() ? "shape" : "balanced", cause(decision));
    }

    @Test
    void packingRaisesThePerNodeLimitUnlessTheSessionSetIt() throws Exception {
        hive.sql("set hive.exec.reducers.bytes.per.reducer=1; set hive.exec.reducers.max=8;"
            + "set ballast.reducers=9");
        // The hot partition fills eight reducers, which leaves about 200 small cells for the ninth.
        String table = create("create external table $t (id int) partitioned by (n int) clustered by (id) "
            + "into 8 buckets;" + Sandbox.sortAlways());
        String select = " select id, if(n = 0, 0, id div 5 % 25 + 1) from " + skewed
            + " where n = 0 or id < 2000";
        Run run = hive.run("insert into " + table + select);
        assertEquals("applied", outcome(run.decision()));
        assertTrue(run.decision().at("/limits/" + PER_NODE).asInt() > 100, run.decision()::toString);
        assertEquals(sorted(select), snapshot(table).allRows());

        hive.sql("set " + PER_NODE + "=101");
        JsonNode decision = explain("insert into " + table + select);
        assertEquals("limit", cause(decision), decision::toString);
        assertFalse(decision.path("limits_needed").has(PER_NODE));
    }
}
