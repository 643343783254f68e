package ballast.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** One small insert that a move should change. In its statements, $t is the table. */
final class Trial {
    private static final String COLUMNS =
        "table $t (id int, v string, d decimal(9,2)) partitioned by (k string)";
    private static final String SERDE = "row format serde 'org.apache.hadoop.hive.serde2.";
    private static final String ORC = external("stored as orc");
    private static final String PARQUET = external("stored as parquet");
    private static final String AVRO = external("stored as avro");
    private static final String JSON = external(SERDE + "JsonSerDe' stored as textfile");
    private static final String CSV = external(SERDE + "OpenCSVSerde' stored as textfile");
    private static final String CONVERTED = "ORC, made transactional";
    private static final String BUCKETS = " clustered by (id) into 4 buckets stored as orc";
    private static final String ACID = " tblproperties ('transactional'='true', 'transactional_properties'=";
    private static final String INSERT = "insert into $t partition (k) select id, v, d, k from source";
    private static final String STATIC = "insert into $t partition (k='hot') select id, v, d from source";
    /** Writes only a few partitions, to stay under Hive's limit on the buckets that one task may write. */
    private static final String FEW_PARTITIONS = INSERT + " where id % 200 < 50";
    /** Hive 3 does not vectorize a task that gathers column statistics, and whole batches need vectors. */
    private static final String NO_STATISTICS = "hive.stats.column.autogather=false";
    private static final String SORTED_BUCKETS = "sorted buckets";
    /** Hive 3's setting and Hive 4's. A server refuses the one that it lacks. */
    private static final String SORTED =
        "hive.optimize.sort.dynamic.partition=true hive.optimize.sort.dynamic.partition.threshold=1 ";
    private static final String UNSORTED =
        "hive.optimize.sort.dynamic.partition=false hive.optimize.sort.dynamic.partition.threshold=-1 ";
    private static final String FOUR = "ballast.reducers=4 ";
    /**
     * Turns Hive's merge on, with a low size: a partition is spread only in pieces too large to be merged.
     */
    private static final String MERGING =
        SORTED + "ballast.reducers=2 hive.merge.tezfiles=true hive.merge.smallfiles.avgsize=100";

    static final List<Trial> ALL = Arrays.asList(
        new Trial("lanes", "external ORC", ORC, SORTED, INSERT),
        new Trial("lanes", CONVERTED, ORC, SORTED, INSERT),
        new Trial("lanes", "external text", external("stored as textfile"), SORTED, INSERT),
        new Trial("lanes", "external JSON", JSON, SORTED, INSERT),
        new Trial("lanes", "external CSV", CSV, SORTED, INSERT),
        new Trial("lanes", "external Avro", AVRO, SORTED, INSERT),
        new Trial("lanes", "insert-only Parquet", "create " + COLUMNS + " stored as parquet" + ACID
            + "'insert_only')", SORTED, INSERT),
        new Trial("lanes", "full ACID", "create " + COLUMNS + " stored as orc" + ACID + "'default')", SORTED,
            INSERT),
        new Trial("route", "external ORC", ORC, SORTED + FOUR, INSERT),
        new Trial("route", CONVERTED, ORC, SORTED + FOUR, INSERT),
        new Trial("route", "external Parquet", PARQUET, SORTED + FOUR, INSERT),
        new Trial("route", "external SequenceFile", external("stored as sequencefile"), SORTED + FOUR,
            INSERT),
        new Trial("route", "external RCFile", external("stored as rcfile"), SORTED + FOUR, INSERT),
        new Trial("route", "full ACID with buckets", "create " + COLUMNS + BUCKETS + ACID + "'default')",
            SORTED + FOUR, FEW_PARTITIONS),
        new Trial("blocks", "external JSON", JSON, SORTED, INSERT),
        new Trial("blocks,batch", SORTED_BUCKETS, external(BUCKETS.replace(" into",
            " sorted by (id desc) into")),
            SORTED, FEW_PARTITIONS),
        new Trial("statistics", "ORC", ORC, SORTED, INSERT),
        new Trial("statistics", "a static partition", ORC, UNSORTED, STATIC),
        new Trial("batch", "a static partition", ORC, NO_STATISTICS, STATIC),
        new Trial("batch", "Parquet", PARQUET, SORTED + NO_STATISTICS, INSERT),
        new Trial("batch", "full ACID", "create " + COLUMNS + " stored as orc" + ACID + "'default')",
            SORTED + NO_STATISTICS, INSERT),
        new Trial("load", "external ORC", ORC, SORTED, INSERT),
        new Trial("load", "full ACID", "create " + COLUMNS + " stored as orc" + ACID + "'default')", SORTED,
            INSERT),
        new Trial("sort,route", "DISTRIBUTE BY", ORC, UNSORTED + FOUR, INSERT + " distribute by k"),
        new Trial("skip-merge,route", "external ORC", ORC, MERGING, INSERT),
        new Trial("skip-merge,route", "external JSON", JSON, MERGING, INSERT),
        new Trial("skip-merge,route", "external CSV", CSV, MERGING, INSERT),
        new Trial("split", "external ORC", ORC, SORTED + "ballast.split=apply", INSERT));

    /** The move that is tried, and then any others that it needs. */
    final List<String> moves;
    final String table;
    final String ddl;
    final String[] settings;
    final String insert;

    private Trial(String moves, String table, String ddl, String settings, String insert) {
        this.moves = Arrays.asList(moves.split(","));
        this.table = table;
        this.ddl = ddl;
        this.settings = StringUtils.split(settings);
        this.insert = insert;
    }

    private static String external(String storage) {
        return "create external " + COLUMNS + " " + storage
            + " tblproperties ('external.table.purge'='true')";
    }

    /** What people do with such a table afterwards. A compaction is left out: it may queue for hours. */
    List<String> later() {
        if (table.equals(CONVERTED)) {
            return Arrays.asList("alter table $t set tblproperties ('EXTERNAL'='false')",
                "alter table $t set tblproperties ('transactional'='true')", INSERT,
                "delete from $t where id % 100 = 1", "update $t set v = 'new' where id % 100 = 2");
        }
        List<String> statements = new ArrayList<>(Arrays.asList(
            "insert into $t partition (k='hot') values (-1, 'more', 1)",
            "analyze table $t partition (k='hot') compute statistics"));
        if (ddl.contains("'default'")) {
            statements.addAll(Arrays.asList("delete from $t where id % 7 = 1",
                "update $t set v = 'new' where id % 7 = 2", "merge into $t using source s on $t.id = s.id "
                    + "when matched and s.id % 7 = 3 then delete when not matched then insert values "
                    + "(s.id, 'back', s.d, s.k)"));
        } else if (ddl.equals(ORC)) {
            statements.add("alter table $t partition (k='hot') concatenate");
        }
        return statements;
    }

    boolean hasBuckets() {
        return ddl.contains("clustered by");
    }

    boolean isSorted() {
        return table.equals(SORTED_BUCKETS);
    }
}
