package ballast.bench;

import ballast.sandbox.Session;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The benchmark's inserts. A source is text with rows of about 100 bytes, or ORC with more. Hive makes
 * it from a seed, so any server can. In a column's expression, $u and $v are uniform draws from 0 to 1.
 */
enum Workload {
    /** 61 partitions, one with 90% of the rows. */
    HOT("advertiser string", "", Workload.ADVERTISER, "advertiser string", "advertiser from $s"),
    /** 200 Zipf-sized partitions of 8 sorted buckets, by a computed key. */
    BUCKETS("ts bigint", "", "floor((pow(401, $u) - 1) / 2) * 1000000000 + floor($v * 1e9)",
        "period bigint", "ts, floor(ts / 1000000000) period from $s"),
    /** 365 days, and 30% of the rows with none. */
    NULLS("day date", "", "if($u < 0.3, null, date_add('2023-01-01', int($v * 365)))", "day date",
        "day from $s"),
    /** A new day, with advertisers skewed as on earlier days, and a few new ones. */
    DAILY("day string, advertiser string", "", "'" + Workload.TODAY
        + "', if($u < 0.005, concat('new', int($v * 4)), " + Workload.ADVERTISER + ")",
        "day string, advertiser string", "day, advertiser from $s"),
    /** Every sixth day of six years, doubling each year, rolled up to months through a join. */
    ROLLUP("shop int", "day string",
        "int($v * 100), date_add('2018-01-01', 6 * int(log2(1 + 63 * $u) * 60.8))",
        "month string", "substr(day, 1, 7) month from $s s join $s_shops on s.shop = $s_shops.shop"),
    /** As {@code hot}, from ORC, with 16 more columns. */
    WIDE(Workload.MORE_COLUMNS + ", advertiser string", "", Workload.MORE_VALUES + ", " + Workload.ADVERTISER,
        "advertiser string", Workload.MORE_NAMES + ", advertiser from $s"),
    /** The latest row of each event, with the region of its shop. One region has 80% of the rows. */
    JOINED("event bigint, shop int", "", "if(id % 20 = 0, id + 1, id), int($v * 100)", "region string",
        "region from (select *, row_number() over (partition by event order by id desc) place from $s) s "
            + "join $s_shops on s.shop = $s_shops.shop where place = 1"),
    /** The rows of {@code wide}, into one partition that the statement names. */
    STATIC(Workload.MORE_COLUMNS, "", Workload.MORE_VALUES, "day string", Workload.MORE_NAMES + " from $s"),
    /** The control: equal partitions, and a source that is partitioned alike. */
    EVEN("shop int", "day string", "int($v * 100), date_add('2024-01-01', int($u * 60))", "day string",
        "day from $s");

    private static final String ADVERTISER = "if($u < 0.9, 'acme', concat('advertiser', int($v * 60)))";
    private static final String MORE_NAMES = "i1, i2, i3, i4, i5, i6, i7, i8, s1, s2, s3, s4, d1, d2, d3, d4";
    private static final String MORE_COLUMNS =
        "i1 int, i2 int, i3 int, i4 int, i5 int, i6 int, i7 int, i8 int, "
        + "s1 string, s2 string, s3 string, s4 string, d1 double, d2 double, d3 double, d4 double";
    private static final String MORE_VALUES = "id % 2, id % 24, id % 365, int(id / 1000), int($v * 100), "
        + "int($v * 1e4) % 100, int($v * 1e6), int($v * 1e9) % 1000, concat('os', id % 5), "
        + "concat('country', int($v * 50)), concat('page', int($v * 1e6) % 1000), concat('u', id % 100000), "
        + "round($v * 100, 2), id % 1000 / 8, round($u, 4), $v";
    private static final String TODAY = "2024-01-08";
    private static final String PURGED = " tblproperties ('external.table.purge'='true')";
    private static final int BLOCK = 1000;

    private final String columns;
    private final String sourceKey;
    private final String values;
    private final String targetKeys;
    private final String select;

    Workload(String columns, String sourceKey, String values, String targetKeys, String select) {
        this.columns = columns;
        this.sourceKey = sourceKey;
        this.values = values;
        this.targetKeys = targetKeys;
        this.select = select;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The whole numbers below {@code count}, as the column pos. */
    static String numbers(int count) {
        return "(select posexplode(split(space(" + (count - 1) + "), ' ')))";
    }

    private String draw(String name) {
        return "(pmod(murmur_hash(concat('" + this + name + "', id)), 1073741824) / 1073741824D)";
    }

    /** With the statistics that Hive gathers of what it writes, or with none. */
    void createSource(Session hive, String source, int rows, boolean statistics) throws SQLException {
        hive.sql("create external table " + source + " (id bigint, payload string, " + columns + ")"
            + (sourceKey.isEmpty() ? "" : " partitioned by (" + sourceKey + ")")
            + (isWide() ? " stored as orc" : " row format delimited fields terminated by '\\t'") + PURGED);
        String ids = "select pos * " + BLOCK + "L + n id from (select pos from " + numbers(rows / BLOCK + 1)
            + " p distribute by pos) b lateral view posexplode(split(space(" + (BLOCK - 1)
            + "), ' ')) r as n, x";
        Map<String, String> settings = Map.of("ballast.mode", "off", "mapreduce.job.reduces", "4",
            "hive.exec.max.dynamic.partitions.pernode", "1000", "hive.stats.autogather", "" + statistics,
            "hive.stats.column.autogather", "false");
        hive.with(settings, () -> hive.sql("insert overwrite table " + source + " select id, "
            + "substr(base64(unhex(sha2(string(id), 512))), 1, 86), "
            + values.replace("$u", draw("u")).replace("$v", draw("v"))
            + " from (" + ids + ") i where id < " + rows));
        if (statistics) {
            hive.sql("analyze table " + source + " compute statistics for columns");
        }
        if (this == ROLLUP || this == JOINED) {
            hive.sql("create external table " + source + "_shops stored as orc" + PURGED
                + " as select pos shop" + (this == ROLLUP ? ""
                : ", if(pos < 80, 'north', concat('region', pos)) region")
                + " from " + numbers(100) + " p");
        }
    }

    /** An empty table. That of {@code daily} has three earlier days, without their payload. */
    void createTarget(Session hive, String table, String source) throws SQLException {
        hive.sql("create external table " + table + " (" + targetColumns() + ") partitioned by (" + targetKeys
            + ")" + (this == BUCKETS ? " clustered by (ts) sorted by (ts) into 8 buckets" : "")
            + " stored as orc" + PURGED);
        if (this == DAILY) {
            addEarlierDays(hive, table, source, 0);
        }
    }

    /** The floor's table, where the keys are columns like the others. */
    void createFlatTarget(Session hive, String table) throws SQLException {
        hive.sql("create external table " + table + " (" + targetColumns()
            + (this == STATIC ? "" : ", " + targetKeys) + ") stored as orc" + PURGED);
    }

    /** Whether its source is. */
    boolean isPartitioned() {
        return !sourceKey.isEmpty();
    }

    private boolean isWide() {
        return this == WIDE || this == STATIC;
    }

    private String targetColumns() {
        return "id bigint, payload string" + (this == BUCKETS ? ", ts bigint" : isWide() ? ", " + MORE_COLUMNS
            : "");
    }

    /** The target's columns, less its keys. */
    String columnNames() {
        return targetColumns().replaceAll(" (bigint|int|string|double)", "");
    }

    /** What follows PARTITION in the insert. */
    String spec() {
        return this == STATIC ? "day='" + TODAY + "'" : String.join(", ", keys());
    }

    /** Gives each of three days a third of the source. {@code turn} chooses which third. */
    static void addEarlierDays(Session hive, String table, String source, int turn) throws SQLException {
        hive.with(Map.of("ballast.mode", "off", "hive.exec.max.dynamic.partitions.pernode", "1000"),
            () -> hive.sql("insert into " + table + " select 0, '', concat('2024-01-0', (id + " + turn
                + ") % 3 + 5), advertiser from " + source + " where advertiser not like 'new%'"));
    }

    /** Takes away what one insert wrote. */
    void resetTarget(Session hive, String table, String source) throws SQLException {
        if (this == DAILY) {
            hive.sql("alter table " + table + " drop if exists partition (" + written() + ")");
        } else {
            hive.sql("drop table " + table);
            createTarget(hive, table, source);
        }
    }

    /** The condition on the target for what the insert writes. */
    String written() {
        return this == DAILY ? "day = '" + TODAY + "'" : "true";
    }

    String query(String source) {
        return "select id, payload, " + select.replace("$s", source);
    }

    /** The target's partition keys, which {@link #query} gives by these names. */
    List<String> keys() {
        return Arrays.stream(targetKeys.split(", ")).map(key -> key.split(" ")[0]).toList();
    }

    int buckets() {
        return this == BUCKETS ? 8 : 0;
    }
}
