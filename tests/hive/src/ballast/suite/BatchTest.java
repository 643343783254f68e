package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole batches to the ORC and Parquet writers, which must leave every byte of every file as it was. */
@Tag("disk")
class BatchTest extends BatchCase {
    /** Hive vectorizes no function that makes a nested value. */
    private static final List<TypedSource.Column> COLUMNS =
        TypedSource.COLUMNS.stream()
        .filter(column -> !column.value().matches("(map|array|named_struct)\\(.*"))
            .toList();
    private static String source;

    /** One mapper reads one file. The gain is judged by Hive's guess of its rows. */
    @Tag("twins")
    @ParameterizedTest(name = "the same bytes for every type: {0}, {1}")
    @CsvSource({"UNPARTITIONED, orc", "STATIC, orc", "BUCKETS, orc", "LANES, orc", "REDUCERS, acid",
        "LANES, parquet"})
    void filesKeepTheirBytes(Way way, String format) throws Exception {
        if (source == null) {
            TypedSource typed = TypedSource.create(sandbox);
            source = create("create external table $t like " + typed.text() + ";"
                + "load data local inpath '" + typed.files().get(0) + "' into table $t;"
                + "analyze table $t compute statistics");
        }
        assertSameBytes(way, format.replace("acid", "orc" + LaneCase.FULL_ACID), source, COLUMNS.stream()
            .filter(column -> !format.equals("parquet") || !column.type().contains("<")).toList());
    }

    @Tag("slow")
    @Tag("twins")
    @ParameterizedTest(name = "the same bytes for every type: {0}, {1}")
    @CsvSource({"REDUCERS, orc", "STATIC, acid", "BUCKETS, acid", "LANES, acid", "STATIC, parquet",
        "REDUCERS, parquet", "BUCKETS, parquet"})
    void otherFilesKeepTheirBytes(Way way, String format) throws Exception {
        filesKeepTheirBytes(way, format);
    }

    @Test
    void aStaticInsertIsLogged() throws Exception {
        String insert = "insert into $t select id, v from " + skewed;
        String table = create("create table $t (id int, v string) stored as orc" + LaneCase.INSERT_ONLY);
        Run run = hive.run(insert.replace("$t", table));
        assertEquals("applied same-files", run.decision().get("outcome").asText() + " "
            + run.decision().get("cause").asText());
        assertEquals(1, run.lines().size(), run.lines()::toString);
        assertTrue(run.lines().get(0).startsWith("Ballast: default." + table
            + ": wrote the same files with less work."), run.lines()::toString);
        assertEquals(sorted("select id, v from " + skewed), sorted("select * from " + table));
        assertEquals(List.of("numRows\t" + ROWS), hive.sql("show tblproperties " + table).stream()
            .filter(line -> line.startsWith("numRows")).toList());

        for (String setting : List.of("ballast.moves.off=batch", "hive.vectorized.execution.enabled=false")) {
            hive.sql("set ballast.moves.off=; set " + setting);
            assertEquals("declined", explain(insert.replace("$t", table)).get("outcome").asText(), setting);
        }
    }

    @Test
    void adviseModeOnlySaysSo() throws Exception {
        hive.sql("set ballast.mode=advise");
        Run run = hive.run("insert into "
            + create("create external table $t (id int, v string) stored as orc")
            + " select id, v from " + skewed);
        assertEquals("advised", run.decision().get("outcome").asText());
        assertTrue(run.lines().get(0).contains("would write the same files"));
    }

    @Test
    void parquetWithANestedColumnIsRefused() throws Exception {
        hive.sql(Sandbox.sortAlways());
        String table = create(PLAIN.replace("id int", "id array<int>") + " stored as parquet");
        JsonNode decision = explain("insert into " + table + " select array(id), k from " + skewed);
        assertTrue(candidate(decision, "batch").path("refused").asText().contains("nested columns"),
            decision::toString);
    }
}
