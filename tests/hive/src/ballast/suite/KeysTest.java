package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type of partition key, and keys that differ but share a folder. */
class KeysTest extends HiveCase {
    /** Each type, and a value of it from m, which is negative, 0 or NULL. The hot one is -5. */
    static final String[][] TYPES = {
        {"boolean", "m < -1"}, {"tinyint", "m"}, {"smallint", "m * 100"}, {"int", "m * 100000"},
        {"bigint", "m * 10000000000"}, {"float", "concat(m, '.1')"}, {"double", "m / 3"},
        {"decimal(20,3)", "m * 1234.5 + 2469"}, {"date", "date_add('1970-01-03', m * 400)"},
        {"timestamp", "concat('1969-12-31 23:59:5', abs(m), '.25')"}, {"char(6)", "concat('c', m)"},
        {"varchar(3)", "concat('é', m, 'cut')"}, {"string", "concat('s/', m)"}};

    @BeforeEach
    void sort() throws Exception {
        sortOnHive3();
    }

    @Tag("twins")
    @ParameterizedTest(name = "every type at once: {0}, vectorized {1}")
    @CsvSource({"'', true", "'', false", "clustered by (id) sorted by (id desc) into 4 buckets, true"})
    void everyType(String layout, boolean vectorized) throws Exception {
        vectorize(vectorized, !layout.isEmpty());
        hive.sql("set hive.stats.column.autogather=false;" + Sandbox.sortAlways());
        String columns = IntStream.range(0, TYPES.length).mapToObj(i -> "p" + i + " " + TYPES[i][0])
            .collect(Collectors.joining(", "));
        String values = List.of(TYPES).stream().map(type -> "cast(" + type[1] + " as " + type[0] + ")")
            .collect(Collectors.joining(", "));
        // Stock Hive 3 gets 0 from a vectorized cast of a product to a narrower type.
        values = Sandbox.isHive3() ? values.replace("m * 100 as", "m as") : values;
        String insert = "insert overwrite table $t select id, " + values + " from "
            + create("create table $t as "
            + "select id, case when n = 0 then -5 when n > -5 then n + 1 end m from " + skewed);
        Twins first = twins("create external table $t (id int) partitioned by (" + columns + ") " + layout
            + " stored as orc", insert).assertBalanced(1.1);
        assertEquals("sample", first.text("evidence"));

        // The metastore spells some values in its own way, and they must be found all the same.
        hive.sql("set ballast.sample.bytes=0; set ballast.history=false");
        Run again = hive.run(insert.replace("$t", first.table()));
        assertEquals("target-partitions", again.decision().get("evidence").asText());
        assertBalanced(again, first.table(), ROWS, 1.1);
        assertSame(first.stock(), snapshot(first.table()));
    }

    @Tag("slow")
    @ParameterizedTest(name = "a key of type {0}")
    @CsvSource({"binary, cast(k as binary)",
        "timestamp with local time zone, 'cast(from_unixtime(n * 86400) as timestamp with local time zone)'"})
    void rareTypes(String type, String value) throws Exception {
        hive.sql("set hive.stats.column.autogather=false");
        twins("create external table $t (id int) partitioned by (p " + type + ")",
            "insert into $t select id, " + value + " from " + skewed).assertApplied();
    }

    @Tag("twins")
    @ParameterizedTest(name = "NULL, empty and the default''s name are one cell: {0}, reducers {1}")
    @CsvSource({"clustered by (id) sorted by (id) into 4 buckets, 7, __HIVE_DEFAULT_PARTITION__",
        "clustered by (id) sorted by (id desc) into 4 buckets, 2, none", "'', 3, __HIVE_DEFAULT_PARTITION__",
        "'', '', __HIVE_DEFAULT_PARTITION__"})
    void aliasesOfTheDefaultPartition(String layout, String reducers, String name) throws Exception {
        hive.sql("set ballast.reducers=" + reducers + "; set hive.exec.default.partition.name=" + name);
        if (!reducers.isEmpty()) {
            planOneReducer(); // or so few might be no gain
        }
        vectorize(true, !layout.isEmpty());
        // Stock Hive looks for the column statistics of '' under the usual name, and fails.
        hive.sql("set hive.stats.column.autogather=" + !name.equals("none"));
        List<String> keys = List.of("\\N", "", name, "A", "\\N", "z", "", "b", "c", "d", "e", "f");
        String source = source("id int, k string", ROWS, i -> i + "\t" + keys.get(i / 7 % keys.size()));
        String table = create("create external table $t (id int) partitioned by (k string) " + layout);
        Run run = hive.run("insert into " + table + " select * from " + source);
        assertRewritten(run);
        Snapshot written = snapshot(table);
        assertEquals(sorted("select id, if(k is null or k = '', '" + name + "', k) from " + source),
            written.allRows());
        assertEquals(ROWS, written.numRows.values().stream().mapToInt(Integer::parseInt).sum());
        written.order.values().forEach(ids -> assertEquals(ids.stream().map(Integer::valueOf)
            .sorted((a, b) -> layout.contains("desc") ? b - a : a - b).map(String::valueOf).toList(), ids));
    }

    @Tag("twins")
    @ParameterizedTest(name = "broken UTF-8 that shares a folder is one cell, vectorized {0}")
    @ValueSource(booleans = {true, false})
    void brokenText(boolean vectorized) throws Exception {
        vectorize(vectorized, true);
        planOneReducer();
        fixReducers();
        hive.sql("set hive.stats.column.autogather=false");
        Path folder = Files.createTempDirectory(sandbox.home(), "latin1");
        List<String> keys = List.of("café", "cafè", "cafê", "caff", "a", "b", "c", "d", "e");
        Files.write(folder.resolve("data"), IntStream.range(0, ROWS)
            .mapToObj(i -> i + "\1" + keys.get(i % 9)).toList(), StandardCharsets.ISO_8859_1);
        String source = create("create external table $t (id int, k string) location '" + folder + "'");
        String table = create("create external table $t (id int) partitioned by (k string) clustered by (id) "
            + "into 2 buckets;" + Sandbox.sortAlways());
        Run run = hive.run("insert into " + table + " select * from " + source);
        assertRewritten(run);
        assertEquals(sorted("select * from " + source), snapshot(table).allRows());
    }

    /** Stock Hive's sorted shuffle fails on these, or loses rows, so its other plan is the yardstick. */
    @ParameterizedTest(name = "decimals that round or overflow into one folder are one cell: {0}")
    @ValueSource(strings = {"", "clustered by (id) sorted by (id desc) into 2 buckets"})
    void wideDecimals(String layout) throws Exception {
        planOneReducer();
        fixReducers();
        String source = create("create table $t (id int, v decimal(10,4)) stored as orc; insert into $t "
            + "select int(crc32(v) div 2), "
            + "array(9.96, 9.97, 10, -2.54, -2.5, 0.04, 0, 0.05, null, 999.96, -99999)[id % "
            + (layout.isEmpty() ? 11 : 9) + "] from " + skewed + "; set hive.stats.column.autogather=false");
        String ddl = "create external table $t (id int) partitioned by (k decimal(4,1)) " + layout;
        String stock = create(ddl + "; set hive.optimize.sort.dynamic.partition.threshold=-1");
        runOff("insert into " + stock + " select * from " + source);
        String table = create(ddl + ";" + Sandbox.sortAlways());
        assertRewritten(hive.run("insert into " + table + " select * from " + source));
        assertSame(snapshot(stock), snapshot(table));
    }

    @Tag("twins")
    @Test
    void aDataColumnKeepsItsEmptyString() throws Exception {
        String source = source("id int, k string", ROWS, i -> i + "\t" + (i % 3 > 0 ? "" : "k" + i % 30));
        Twins twins = balancedTwins("create external table $t (id int, copy string) partitioned by "
            + "(k string) stored as orc", "insert into $t select id, k, k from " + source, 1.2);
        assertEquals(List.of("8000"), hive.sql("select count(*) from " + twins.table() + " where copy = ''"));
    }
}
