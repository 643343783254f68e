package ballast.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** One small insert that a move should change. In its statements, $t is the table. */
final class Trial {
    private static final String COLUMNS =
        "table $t (id int, v string, d decimal(9,2)) partitioned by (k string)";
    private static final String ORC = "create external " + COLUMNS + " stored as orc";
    private static final String PURGED = " tblproperties ('external.table.purge'='true')";
    private static final String BUCKETS = " clustered by (id) into 4 buckets stored as orc";
    private static final String ACID = " tblproperties ('transactional'='true', 'transactional_properties'=";
    private static final String INSERT = "insert into $t partition (k) select id, v, d, k from source";
    /** Hive 3's setting and Hive 4's. A server refuses the one that it lacks. */
    private static final String SORTED =
        "hive.optimize.sort.dynamic.partition=true hive.optimize.sort.dynamic.partition.threshold=1 ";
    private static final String UNSORTED =
        "hive.optimize.sort.dynamic.partition=false hive.optimize.sort.dynamic.partition.threshold=-1 ";
    private static final String FOUR = "ballast.reducers=4 ";

    static final List<Trial> ALL = Arrays.asList(
        new Trial("lanes", "external ORC", ORC + PURGED, SORTED, INSERT),
        new Trial("lanes", "insert-only Parquet", "create " + COLUMNS + " stored as parquet" + ACID
            + "'insert_only')", SORTED, INSERT),
        new Trial("lanes", "full ACID", "create " + COLUMNS + " stored as orc" + ACID + "'default')", SORTED,
            INSERT),
        new Trial("route", "external ORC", ORC + PURGED, SORTED + FOUR, INSERT),
        new Trial("route", "full ACID with buckets", "create " + COLUMNS + BUCKETS + ACID + "'default')",
            SORTED + FOUR, INSERT + " where id % 200 < 50"), // under Hive's limit on one task's buckets
        new Trial("batch", "a static partition", ORC + PURGED,
            "hive.stats.column.autogather=false", // Hive 3 does not vectorize a task that gathers them
            "insert into $t partition (k='hot') select id, v, d from source"),
        new Trial("sort,route", "DISTRIBUTE BY", ORC + PURGED, UNSORTED + FOUR, INSERT + " distribute by k"),
        new Trial("unsort", "external ORC", ORC + PURGED, "hive.exec.orc.default.stripe.size=268435456",
            INSERT),
        new Trial("merge", "external ORC", ORC + PURGED, UNSORTED + "ballast.file.cost.bytes=100MB", INSERT),
        new Trial("skip-merge,route", "external ORC", ORC + PURGED, SORTED + "ballast.reducers=2 "
            + "hive.merge.tezfiles=true", INSERT),
        new Trial("split", "external ORC", ORC + PURGED, SORTED + "ballast.split=apply", INSERT));

    /** The one that is tried, and any that it needs. */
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

    /** What people do with such a table afterwards. A compaction is left out: it may queue for hours. */
    List<String> later() {
        List<String> statements = new ArrayList<>(Arrays.asList(
            "insert into $t partition (k='hot') values (-1, 'more', 1)",
            "analyze table $t partition (k='hot') compute statistics"));
        if (ddl.contains("'default'")) {
            statements.addAll(Arrays.asList("delete from $t where id % 7 = 1",
                "update $t set v = 'new' where id % 7 = 2", "merge into $t using source s on $t.id = s.id "
                    + "when matched and s.id % 7 = 3 then delete when not matched then insert values "
                    + "(s.id, 'back', s.d, s.k)"));
        } else if (ddl.contains(PURGED)) {
            statements.add("alter table $t partition (k='hot') concatenate");
        }
        return statements;
    }

    boolean hasBuckets() {
        return ddl.contains(BUCKETS);
    }
}
