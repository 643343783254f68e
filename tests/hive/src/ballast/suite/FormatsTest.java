package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.UsersSerDe;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each move with all that its lists name, and without anything else. */
class FormatsTest extends HiveCase {
    private static final List<String> MOVES =
        List.of("sort", "route", "skip-merge", "split", "lanes", "blocks", "statistics", "batch", "load");
    private static final String TABLE = "create external table $t (id int, v string, d date, t timestamp$n) "
        + "partitioned by (k string)";
    private static final String SCHEMA = """
        {"type": "record", "name": "row", "fields": [{"name": "id", "type": ["null", "int"]}, \
        {"name": "v", "type": ["null", "string"]}, \
        {"name": "d", "type": ["null", {"type": "int", "logicalType": "date"}]}, \
        {"name": "t", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]}]}""";
    private static final String SORTED = Sandbox.sortAlways() + ";";
    /** Under these settings, an insert with this ending gets these moves. */
    private static final String[][] WAYS = {
        {"lanes blocks batch load", SORTED + "set ballast.reducers=", ""},
        {"sort route skip-merge", RandomDraw.SORT_BY_DEFAULT + "; set ballast.reducers=4;"
            + "set hive.merge.tezfiles=true; set hive.merge.smallfiles.avgsize=100", " distribute by k"},
        {"split", SORTED + "set ballast.reducers=; set ballast.split=apply", ""}};
    /** Hive gathers none for a table that has a nested column. */
    private static final String[][] GATHERING = {{"statistics", SORTED, ""}};

    private static String awkward;

    /** The values are those that Hive's formats get wrong when they read what they wrote. */
    @BeforeEach
    void prepare() throws Exception {
        if (awkward == null) {
            awkward = source("id int, v string, d date, t timestamp, k string", 3000, i -> i + "\t"
                + List.of("C:\\dir", "a,b|c^\"d\"", "\\N", "naïve 日本", "").get(i % 5) + "\t"
                + List.of("0001-01-01", "1582-10-04", "2024-02-29", "\\N").get(i % 4) + "\t"
                + List.of("1500-06-01 00:00:00.5", "2024-03-10 02:30:00", "\\N").get(i % 3) + "\t"
                + (i % 7 > 2 ? "hot" : "k" + i % 12));
        }
        planOneReducer();
        hive.sql("set hive.stats.column.autogather=false;"
            + "set tez.grouping.min-size=50000; set tez.grouping.max-size=60000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=60000");
    }

    private void compare(FormatCase format, Path folder, String[][] ways) throws Exception {
        boolean nested = ways == WAYS && format.format().matches("text|.*File") && !format.serde()
            .contains("CSV");
        Path schema = Files.writeString(folder.resolve("row.avsc"), SCHEMA);
        String ddl = TABLE.replace("$n", nested ? ", n array<struct<a:int,b:int>>" : "")
            + format.storage().replace("$schema", SCHEMA).replace("$url", "file://" + schema);
        String insert = "insert into $t partition (k) select id, v, d, t, "
            + (nested ? "array(named_struct('a', id, 'b', 1)), " : "") + "k from " + awkward;
        hive.sql(FormatCase.set(format.settings()).replace("$schema", SCHEMA));
        String stockName = create(ddl);
        Run off = runOff(insert.replace("$t", stockName));
        Snapshot stock = snapshot(stockName);
        assertEquals(3000, stock.allRows().size());
        for (String[] way : ways) {
            List<String> wanted = Stream.of(way[0].split(" ")).filter(format.moves()::contains)
                .filter(move -> !(Sandbox.isHive3() && move.matches("split|statistics"))).toList();
            if (wanted.isEmpty()) {
                continue;
            }
            List<String> others = new ArrayList<>(MOVES);
            others.removeAll(wanted);
            hive.sql("set hive.merge.tezfiles=false; set ballast.split=off; set ballast.moves.off="
                + String.join(",", others) + ";" + way[1]);
            String name = create(ddl);
            Run on = hive.run(insert.replace("$t", name) + way[2]);
            JsonNode decision = on.decisions().get(0);
            assertEquals("applied " + wanted, decision.get("outcome").asText() + " " + moves(decision),
                decision::toString);
            Snapshot written = snapshot(name);
            RandomTable.checkEqual(stock.rows, written.rows, "rows after " + wanted);
            RandomTable.checkEqual(stock.numRows, written.numRows, "numRows after " + wanted);
            RandomTable.checkEqual(stock.names, written.names, "file names after " + wanted);
            assertAffected(off, on, written);
            if (ways == GATHERING) {
                RandomTable.checkEqual(stock.columnStatistics(), written.columnStatistics(), "statistics");
            }
        }
    }

    static Stream<FormatCase> casesOfThisHive() throws Exception {
        return FormatCase.all().stream().filter(one -> !(one.needsHive4() && Sandbox.isHive3()));
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0}")
    @MethodSource("casesOfThisHive")
    void eachListedCaseGivesTheSameTable(FormatCase format, @TempDir Path folder) throws Exception {
        compare(format, folder, WAYS);
        // Hive passes statistics on in a SequenceFile, which needs Hadoop's native library for gzip.
        hive.sql("set hive.stats.column.autogather=true; set hive.merge.tezfiles=false;"
            + "set hive.query.result.fileformat=TextFile");
        compare(format, folder, GATHERING);
    }

    @Tag("twins")
    @Test
    void jsonGivesTheSameTable(@TempDir Path folder) throws Exception {
        compare(FormatCase.all().stream().filter(one -> one.name().equals("JSON")).findFirst().orElseThrow(),
            folder, WAYS);
    }

    private String insert(String storage) throws Exception {
        return "insert into " + create(TABLE.replace("$n", "") + " " + storage) + " select * from " + awkward;
    }

    private static void assertRefused(JsonNode decision, String move, String what) {
        assertEquals(move + " has not been tested with " + what,
            candidate(decision, move).path("refused").asText(), decision::toString);
        assertFalse(moves(decision).contains(move));
    }

    @ParameterizedTest(name = "no move with {2}")
    @CsvSource(delimiter = '|', value = {
        "stored as orc tblproperties ('orc.rows.between.memory.checks'='9') | | the table's property "
            + "orc.rows.between.memory.checks",
        "stored as orc tblproperties ('dfs.replication'='1') | | the table's property dfs.replication",
        "stored as orc tblproperties ('orc.compress'='LZO') | | the table's property orc.compress=LZO",
        "stored as orc; alter table $t set serdeproperties ('odd'='1') | | the table's property odd",
        "stored as orc | orc.write.format=0.11 | the setting orc.write.format",
        "stored as orc | hive.exec.orc.default.compress=LZO | the setting hive.exec.orc.default.compress=LZO",
        "stored as parquet | parquet.validation=true | the setting parquet.validation",
        "stored as avro | avro.output.codec=xz | the setting avro.output.codec=xz",
        " | hive.output.file.extension=.csv | the setting hive.output.file.extension",
        " | hive.exec.compress.output=true; set mapred.output.compression.codec=my.Codec | the setting "
            + "mapreduce.output.fileoutputformat.compress.codec=my.Codec",
        "row format serde 'ballast.server.UsersSerDe' | | the SerDe ballast.server.UsersSerDe",
        "stored as inputformat 'org.apache.hadoop.mapred.lib.NLineInputFormat' outputformat "
            + "'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat' | | the input format "
            + "org.apache.hadoop.mapred.lib.NLineInputFormat",
        "stored as inputformat 'org.apache.hadoop.mapred.TextInputFormat' outputformat "
            + "'org.apache.hadoop.hive.ql.io.HiveBinaryOutputFormat' | | the output format "
            + "org.apache.hadoop.hive.ql.io.HiveBinaryOutputFormat"})
    void anythingElseLeavesTheMovesOut(String storage, String setting, String what) throws Exception {
        String insert = insert(storage == null ? "" : storage);
        hive.sql((setting == null ? "" : "set " + setting + ";") + "set ballast.reducers=2;"
            + "set hive.optimize.sort.dynamic.partition" + (Sandbox.isHive3() ? "=false" : ".threshold=-1"));
        JsonNode distributed = explain(insert + " distribute by k");
        assertRefused(distributed, "sort", what);
        assertEquals(List.of(), moves(distributed));
        hive.sql(SORTED);
        JsonNode sorted = explain(insert);
        assertRefused(sorted, "route", what);
        assertTrue(sorted.get("reason").asText().contains(what), sorted::toString);
        assertEquals(List.of(), moves(sorted));
    }

    @ParameterizedTest(name = "no lanes, but a routing, with {2}")
    @CsvSource(delimiter = '|', value = {"stored as sequencefile | | the format SequenceFile",
        "stored as rcfile | | the format RCFile",
        "stored as orc | set orc.memory.pool=0.9 | the setting orc.memory.pool"})
    void eachMoveHasItsOwnList(String storage, String setting, String what) throws Exception {
        hive.sql(SORTED + "set ballast.reducers=;" + (setting == null ? "" : setting));
        assertRefused(explain(insert(storage)), "lanes", what);
        hive.sql("set ballast.reducers=2");
        assertTrue(moves(explain(insert(storage))).contains("route"));
    }

    @Test
    void defaultsAndOtherFormatsSettingsCostNothing() throws Exception {
        vectorize(true, true);
        hive.sql(SORTED + "set ballast.reducers=2; set orc.rows.between.memory.checks=5000;"
            + "set parquet.validation=true; set mapred.output.compression.codec=my.Codec");
        for (String storage : List.of("stored as orc", "stored as textfile",
            "clustered by (id) sorted by (id) into 2 buckets stored as orc")) {
            JsonNode decision =
                explain(insert(storage + "; alter table $t set tblproperties ('comment'='a note')"));
            assertFalse(decision.toString().contains("not been tested with the setting"), decision::toString);
            assertTrue(moves(decision).contains("route"), decision::toString);
        }
    }

    @Test
    void aStaticInsertAndASplitAreHeldToTheLists() throws Exception {
        String odd = "stored as orc tblproperties ('odd'='1')";
        assertRefused(explain("insert into " + create("create external table $t (id int) " + odd)
            + " select id from " + awkward), "batch", "the table's property odd");
        if (!Sandbox.isHive3()) {
            hive.sql(SORTED + "set ballast.reducers=; set ballast.split=apply");
            assertRefused(explain(insert(odd)), "split", "the table's property odd");
        }
    }

    @Test
    void aNewTableCountsToo() throws Exception {
        assumeFalse(Sandbox.isHive3(), "it has no partitions in CREATE TABLE AS");
        hive.sql(SORTED + "set ballast.reducers=2");
        String create = "create external table " + newName() + " partitioned by (k) %s as select * from "
            + awkward;
        for (String format : List.of("orc", "parquet", "avro", "textfile", "jsonfile")) {
            JsonNode decision = explain(create.formatted("stored as " + format));
            assertTrue(moves(decision).contains("route"), decision::toString);
        }
        assertRefused(explain(create.formatted("stored as orc tblproperties ('odd'='1')")), "route",
            "the table's property odd");
        assertRefused(explain(create.formatted("row format serde '" + UsersSerDe.class.getName() + "'")),
            "route", "the SerDe " + UsersSerDe.class.getName());
    }

    @Test
    void aValueThatMayBeAPasswordIsNotSent(@TempDir Path folder) throws Exception {
        String insert = insert("stored as orc tblproperties ('db.password'='hunter2', 'orc.key'='hunter2')");
        hive.sql(SORTED + "set orc.secret=hunter2");
        sandbox.editSite(Map.of("ballast.request.dir", folder.toString()));
        try {
            JsonNode decision = explain(insert);
            String request = Files.readString(folder.resolve(decision.get("request_file").asText()));
            assertTrue(request.contains("db.password") && request.contains("orc.secret"));
            assertFalse((request + decision).contains("hunter2"));
        } finally {
            sandbox.editSite(Map.of());
        }
    }
}
