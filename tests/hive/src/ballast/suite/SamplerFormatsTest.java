package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.server.SamplerProbe.Report;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each format is sampled as Hive's own SELECT reads it, or is refused with the reason. */
@Tag("slow")
class SamplerFormatsTest extends SamplerCase {
    @Test
    void textLosesAndRepeatsNoLine() throws Exception {
        IntFunction<String> line = i -> i + "," + "é".repeat(i % 1000 == 7 ? 3000 : i % 9);
        write("smp_text/crlf", "h\r\nh\r\n" + lines(5000, i -> line.apply(i) + "\r\n") + "f\r\n");
        write("smp_text/sub/folder/unended", "h\nh\n" + lines(900, i -> i + ",\\N\n") + "f");
        write("smp_text/small.gz", "h\nh\n" + lines(700, i -> i + ",zipped\n") + "f\n");
        write("smp_text/headed", "h\nh\nf\n");
        write("smp_text/empty", "");
        write("smp_text/_hidden", "h\nh\n1,hidden\nf\n");
        write("smp_text/.staging/data", "h\nh\n1,hidden\nf\n");
        external("smp_text", "(k int, v string)" + CSV,
            "'skip.header.line.count'='2'", "'skip.footer.line.count'='1'");
        Report report = sample("k, v", "smp_text", MB / 4);
        assertTrue(report.whole && report.blocks > 50);
        assertEquals(count((lines(5000, i -> line.apply(i) + "\n") + lines(900, i -> i + ",NULL\n")
            + lines(700, i -> i + ",zipped\n")).replace(',', '\t').lines().toList()),
            report.weights);
    }

    @Test
    void otherSerdesAndDelimitersAreHonoured() throws Exception {
        write("smp_quoted/data", "\uFEFFa,\"b,c\"\nd,e\n");
        external("smp_quoted", "(k string, v string)"
            + " row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'");
        assertEquals(2, assertEqualsSelect("v, k", "smp_quoted"));
        write("smp_delimited/data", lines(3000, i -> i + "<>"));
        external("smp_delimited", "(k int)", "'textinputformat.record.delimiter'='<>'");
        assertEquals(count(lines(3000, i -> i + "\n").lines().toList()),
            sample("k", "smp_delimited", MB / 16).weights);
    }

    @Test
    void compressedTextPastTheBudgetIsRefused() throws Exception {
        Random random = new Random(1);
        write("smp_zipped/data.gz", lines(20_000, i -> random.nextLong() + "\n"));
        external("smp_zipped", "(k bigint)");
        assertRefused("compressed text", "k", "smp_zipped", MB / 8);
        assertEquals(20_000, assertEqualsSelect("k", "smp_zipped"));
    }

    @Test
    void aLineThatUnpacksPastTheBudgetIsRefused() throws Exception {
        write("smp_line/data.gz", "a".repeat((int) MB));
        external("smp_line", "(k string)");
        assertRefused("a line is longer", "k", "smp_line", MB / 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deflate", "snappy"})
    void aBlockOfAvroThatUnpacksPastTheBudgetIsRefused(String codec) throws Exception {
        String table = "smp_avro_" + codec;
        writeAvro(table, codec, "repeat('a', " + MB + ")");
        assertRefused("a block of Avro is larger", "k", table, MB / 4);
        assertEquals(1, assertEqualsSelect("k", table));
    }

    @Test
    void avroWhoseUnpackedSizeCannotBeBoundedIsRefused() throws Exception {
        writeAvro("smp_avro_bzip2", "bzip2", "'a'");
        assertRefused("compressed with bzip2", "k", "smp_avro_bzip2", AMPLE);
    }

    private static void writeAvro(String table, String codec, String value) throws SQLException {
        hive.sql("set hive.exec.compress.output=true; set avro.output.codec=" + codec
            + "; create external table " + table + " stored as avro as select 1 k, " + value + " v;"
            + "set hive.exec.compress.output=false");
    }

    @Test
    void typesAreReadAsHiveReadsThem() throws Exception {
        String flat = "b, i, f, n, s, c, v, d, t";
        String nested = "a, m, r, i";
        write("smp_types/data", "true,1,1.5,12.34,é,abc,de,1500-02-03,2020-06-07 08:09:10.123,"
            + "1:2,k=3,4:x\nfalse\n");
        external("smp_types", "(b boolean, i tinyint, f double, n decimal(9,2), s string,"
            + " c char(3), v varchar(5), d date, t timestamp, a array<int>, m map<string,int>,"
            + " r struct<x:int,y:string>)" + CSV
            + "collection items terminated by ':' map keys terminated by '='");
        for (String format : List.of("orc", "parquet")) {
            hive.sql("create table smp_types_" + format + " stored as " + format
                + " as select * from smp_types");
        }
        for (String table : List.of("smp_types", "smp_types_orc", "smp_types_parquet")) {
            assertEquals(2, assertEqualsSelect(flat, table));
            assertEquals(2, assertEqualsSelect(nested, table));
            hive.sql("alter table " + table + " change s renamed string");
            assertEquals(2, assertEqualsSelect("renamed, i", table));
        }
    }

    @Test
    void partitionsMayDifferFromTheirTable() throws Exception {
        hive.sql("""
            create external table smp_mixed (k int) partitioned by (p int);
            insert into smp_mixed values (1, 1), (2, null), (9, 9);
            alter table smp_mixed set fileformat parquet;
            insert into smp_mixed partition (p=2) values (3);
            alter table smp_mixed set fileformat orc;
            insert into smp_mixed partition (p=3) values (4);
            alter table smp_mixed change k k bigint;
            alter table smp_mixed add columns (v string);
            insert into smp_mixed partition (p=4) values (5, 'new');
            alter table smp_mixed add partition (p=5)""");
        assertEquals(count(List.of("1\tNULL\t1", "NULL\tNULL\t2", "2\tNULL\t3", "3\tNULL\t4",
            "4\tnew\t5")), sample("p, v, k", "smp_mixed where p < 9 or p is null", AMPLE).weights);
        assertEquals(Map.of("NULL", 5.0, "new", 1.0), sample("v", "smp_mixed", AMPLE).weights);
        assertEquals(0, assertEqualsSelect("k", "smp_mixed where p = 5"));
        assertEquals(0, assertEqualsSelect("k", "smp_mixed where p = 6"));
    }
}
