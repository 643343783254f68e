package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The rules on the layout of an insert's target. Each new table must hold the old one's rows. */
@Tag("slow")
class AdviceLayoutTest extends AdviceBaseTest {
    private static final String SPLIT = "SET mapreduce.input.fileinputformat.split.maxsize=";

    @Test
    void tinyPartitionsCoarsensADate() throws Exception {
        session.sql("""
            CREATE EXTERNAL TABLE adv_days (id int, s struct<`from`:int,b:map<string,decimal(9,2)>>)
            PARTITIONED BY (`date` date) STORED AS PARQUET;
            INSERT INTO adv_days (id, `date`) VALUES (1, '2024-01-05'), (2, '2024-01-06'), (3, NULL)
            """);
        String insert = "INSERT INTO adv_days (id, `date`) SELECT id, date_add(date '2000-01-01', id %% %d) "
            + "FROM adv_source";
        JsonNode piece = fires("tiny-partitions", insert.formatted(3000));
        assertSays(piece, "Its month would make 99");
        follow(piece);
        assertEquals(List.of("date_month=2024-01", "date_month=__HIVE_DEFAULT_PARTITION__"),
            session.sql("SHOW PARTITIONS adv_days_month"));
        assertSameRows("id, `date`", "adv_days", "adv_days_month");
        assertDefinedWith("adv_days_month", "Parquet");
        assertClean(insert.formatted(365));
    }

    /** Without the advice's SET, the new key's cast would spoil the bucket numbers: see SplitBucketsTest. */
    @Test
    void tinyPartitionsKeepsRowsInTheirBuckets() throws Exception {
        session.sql("""
            CREATE EXTERNAL TABLE adv_dealt (id int) PARTITIONED BY (day date)
            CLUSTERED BY (id) INTO 4 BUCKETS STORED AS ORC;
            INSERT INTO adv_dealt PARTITION (day='2024-01-05') SELECT id FROM adv_source WHERE id < 100
            """);
        JsonNode piece = fires("tiny-partitions",
            "INSERT INTO adv_dealt SELECT id, date_add(date '2000-01-01', id % 3000) FROM adv_source");
        assertTrue(statements(piece).contains("SET hive.vectorized.reuse.scratch.columns=false"));
        session.sql("SET hive.stats.column.autogather=true; SET ballast.mode=off;"
            + "SET hive.optimize.sort.dynamic.partition.threshold=1");
        follow(piece);
        assertSameRows("id, regexp_extract(INPUT__FILE__NAME, '/([0-9]+)_[^/]*$', 1)", "adv_dealt",
            "adv_dealt_month");
    }

    @Test
    void tinyPartitionsBucketsByAnyOtherKey() throws Exception {
        session.sql("""
            CREATE TABLE adv_ids (land string) PARTITIONED BY (kind int, id int) STORED AS ORC
            TBLPROPERTIES ('transactional'='true');
            INSERT INTO adv_ids VALUES ('de', 1, 1), ('fr', 1, 2)
            """);
        JsonNode piece =
            fires("tiny-partitions", "INSERT INTO adv_ids SELECT land, kind, id FROM adv_source");
        assertSays(piece, "the key id has");
        follow(piece);
        assertDefinedWith("adv_ids_bucketed", "PARTITIONED BY (kind int) CLUSTERED BY (id) INTO 2 BUCKETS");
        assertDefinedWith("adv_ids_bucketed", "'transactional'='true'");
        assertSameRows("id, kind, land", "adv_ids", "adv_ids_bucketed");
    }

    @Test
    void skewedPartitionNamesAColumnWhenTheRowsCannotBeSpread() throws Exception {
        session.sql("""
            CREATE EXTERNAL TABLE adv_hot (id int, kind int, noise double) PARTITIONED BY (land string);
            CREATE EXTERNAL TABLE adv_hot_kinds (kind int, noise double) PARTITIONED BY (land string);
            INSERT INTO adv_hot_kinds VALUES (1, 0.5, 'de'), (2, 0.5, 'de');
            SET ballast.reducers=8;
            SET hive.optimize.sort.dynamic.partition.threshold=1
            """);
        JsonNode piece =
            fires("skewed-partition", "INSERT INTO adv_hot SELECT id, kind, rand(), land FROM adv_source");
        assertSays(piece, "land=de holds 90%");
        follow(piece);
        assertDefinedWith("adv_hot_bucketed", "CLUSTERED BY (id) INTO 8 BUCKETS");
        assertClean("INSERT INTO adv_hot_bucketed SELECT id, kind, 0.5, land FROM adv_source");
        assertClean("INSERT INTO adv_hot SELECT id, kind, 0.5, land FROM adv_source");

        follow(fires("skewed-partition",
            "INSERT INTO adv_hot_kinds SELECT kind, rand(), land FROM adv_source"));
        assertEquals(List.of("land=de/kind=1", "land=de/kind=2"),
            session.sql("SHOW PARTITIONS adv_hot_kinds_finer"));
        assertClean("INSERT INTO adv_hot_kinds SELECT 1, 0.5, land FROM adv_source");
    }

    @Test
    void skewedPartitionAddsBuckets() throws Exception {
        session.sql("""
            CREATE TABLE adv_hot_two (id int) PARTITIONED BY (land string)
            CLUSTERED BY (id) SORTED BY (id DESC) INTO 2 BUCKETS STORED AS ORC
            TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only');
            SET ballast.reducers=8
            """);
        follow(fires("skewed-partition", "INSERT INTO adv_hot_two SELECT id, land FROM adv_source"));
        assertDefinedWith("adv_hot_two_bucketed", "SORTED BY (id DESC) INTO 8 BUCKETS");
        assertDefinedWith("adv_hot_two_bucketed", "'insert_only'");
    }

    @Test
    void bucketCountFitsFilesToASplit() throws Exception {
        session.sql("""
            CREATE EXTERNAL TABLE adv_hours (id int, kind int, land string) PARTITIONED BY (hour int)
            CLUSTERED BY (id) INTO 64 BUCKETS STORED AS ORC;
            CREATE EXTERNAL TABLE adv_two (id int, kind int, land string)
            CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC
            """);
        String hourly = "INSERT INTO adv_hours PARTITION (hour=1) SELECT * FROM adv_source";
        JsonNode piece = fires("bucket-count", hourly);
        assertEquals(1, piece.at("/numbers/suggested_buckets").asInt());
        follow(piece);
        assertDefinedWith("adv_hours_rebucketed", "INTO 1 BUCKETS");

        String copy = "INSERT INTO adv_two SELECT * FROM adv_source";
        assertClean(copy);
        long split = piece.at("/numbers/partition_bytes").asLong() / 6 + 1;
        session.sql(SPLIT + split);
        assertClean(hourly);
        assertClean(copy + " WHERE id < 10");
        piece = fires("bucket-count", copy);
        assertEquals(6, piece.at("/numbers/suggested_buckets").asInt());
        session.sql(SPLIT + "256000000; INSERT INTO adv_two VALUES (1, 2, 'de')");
        follow(piece);
        assertSameRows("id, kind, land", "adv_two", "adv_two_rebucketed");
    }
}
