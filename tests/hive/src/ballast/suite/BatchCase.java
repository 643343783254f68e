package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Loads a table with whole batches and without, and compares the files byte for byte. */
abstract class BatchCase extends HiveCase {
    private static final List<String> LOGGED = List.of("gave (?:ORC|Parquet) (\\d+) rows",
        "gave ORC (\\d+) hash dictionaries", "and (\\d+) small streams");

    /** How rows reach their files. A source has the columns id and m, which is -1 in most rows. */
    enum Way {
        UNPARTITIONED("", "", "", ""),
        STATIC("partitioned by (k int)", "partition (k=1)", "", "where id % 3 > 0"),
        REDUCERS("partitioned by (k int)", "partition (k)", ", m", ""),
        BUCKETS("partitioned by (k int) clustered by (id) into 3 buckets", "partition (k)", ", m", ""),
        LANES("partitioned by (k int)", "partition (k)", ", m", "");

        private final String layout;
        private final String insert;

        Way(String layout, String partition, String key, String filter) {
            this.layout = layout;
            insert = "insert into $t " + partition + " select id$c" + key + " from $s " + filter;
        }
    }

    /** So that the rows come in one order. */
    @BeforeEach
    void readInOneTask() throws Exception {
        planOneReducer();
        hive.sql("set tez.grouping.min-size=90000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=90000000;"
            + "set hive.stats.column.autogather=false");
    }

    List<Path> files(String table) throws Exception {
        try (Stream<Path> paths = Files.walk(sandbox.home().resolve("warehouse/" + table))) {
            return paths.filter(path -> path.getFileName().toString().matches("(bucket_)?\\d+(_\\w+)?"))
                .sorted().toList();
        }
    }

    List<String> digests(String table) throws Exception {
        List<String> digests = new ArrayList<>();
        for (Path file : files(table)) {
            byte[] bytes = Files.readAllBytes(file);
            digests.add(sandbox.home().resolve("warehouse/" + table).relativize(file) + " " + bytes.length
                + " " + Arrays.hashCode(bytes));
        }
        return digests;
    }

    /** The rows, dictionaries and streams that tasks have logged, after so much of the server's log. */
    long[] loggedAfter(int skipped) throws Exception {
        String log = sandbox.hiveLog().substring(skipped);
        return LOGGED.stream().mapToLong(pattern -> Pattern.compile(pattern).matcher(log).results()
            .mapToLong(line -> Long.parseLong(line.group(1))).sum()).toArray();
    }

    /** Returns the table that got whole batches. */
    String assertSameBytes(Way way, String storage, String source, List<TypedSource.Column> columns)
        throws Exception {
        boolean acid = storage.contains("'default'");
        assumeFalse(way == Way.BUCKETS && Sandbox.isHive3(), "its vectorized shuffle cannot write buckets");
        assumeTrue(way != Way.LANES || !acid || LaneCase.allows(LaneCase.FULL_ACID));
        hive.sql(Sandbox.sortAlways());
        String[] tables = new String[2];
        long[] affected = new long[2];
        for (int batches = 0; batches < 2; batches++) {
            tables[batches] = create("create " + (storage.contains("transactional") ? "" : "external ")
                + "table $t (id int" + TypedSource.declare(columns) + ") " + way.layout + " stored as "
                + storage);
            hive.sql("set ballast.moves.off=route" + (way == Way.LANES ? "" : ",lanes")
                + (batches == 0 ? ",batch" : ""));
            int before = sandbox.hiveLog().length();
            Run run = hive.run(way.insert.replace("$t", tables[batches]).replace("$s", source)
                .replace("$c", TypedSource.select(columns)));
            assertTrue(batches == 0 || moves(run.decision()).contains("batch")
                && moves(run.decision()).contains("lanes") == (way == Way.LANES), run.records()::toString);
            affected[batches] = run.affected();
            long rows = Long.parseLong(hive.sql("select count(*) from " + tables[batches]).get(0));
            long[] logged = loggedAfter(before);
            boolean orc = batches == 1 && storage.startsWith("orc");
            assertTrue(batches == 0 ? logged[0] == 0 : logged[0] > 0.8 * rows, logged[0] + " of " + rows);
            assertEquals(orc, logged[1] > 0, "hash dictionaries");
            assertEquals(orc && !Sandbox.isHive3(), logged[2] > 0, "small streams");
        }
        assertFalse(digests(tables[0]).isEmpty());
        assertEquals(digests(tables[0]), digests(tables[1]));
        assertEquals(affected[0], affected[1]);
        assertEquals(counts(tables[0]), counts(tables[1]));
        return tables[1];
    }

    /** The metastore's, for the table or the sum of its partitions. */
    private List<String> counts(String table) throws Exception {
        return hive.sql("describe formatted " + table).stream()
            .filter(line -> line.matches(".*(numRows|rawDataSize).*")).toList();
    }
}
