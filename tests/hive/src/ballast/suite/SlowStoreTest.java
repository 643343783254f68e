package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.server.SlowFileSystem;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sampling where each call to the file system takes 50 ms. */
@Tag("slow")
class SlowStoreTest extends OwnServerCase {
    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("fs.file.impl", SlowFileSystem.class.getName())).start(Sandbox.QUICK);
    }

    /** One thread could make 54 calls in a sample's time, and each file takes at least two. */
    @ParameterizedTest(name = "a source in {0}")
    @ValueSource(strings = {"textfile", "orc", "parquet", "avro"})
    void manyFilesAreReadSideBySide(String format) throws Exception {
        hive.sql("set ballast.mode=off; set hive.stats.column.autogather=false");
        String source = create("create external table $t (id int, k string) partitioned by (p int) stored as "
            + format + "; insert into $t select id, k, id div 300 from " + skewed
            + "; set ballast.mode=apply");
        JsonNode decision = explain("insert into " + create(PLAIN) + " select id, k from " + source);
        assertEquals("sample", decision.get("evidence").asText(), decision::toString);
        assertTrue(decision.at("/sample/blocks").asInt() > 30, decision::toString);
        assertEquals(0.8, decision.at("/hottest/0/share").asDouble(), 0.02);
        assertEquals(ROWS, decision.get("rows").asDouble(), 0.1 * ROWS);
    }
}
