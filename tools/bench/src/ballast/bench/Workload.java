package ballast.bench;

import static ballast.bench.Format.ORC;
import static ballast.bench.Format.TEXT;
import static ballast.bench.Rows.PAYLOAD;

import ballast.sandbox.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The benchmark's inserts. Each has a source, a target and the text after SELECT. In that text, $c stands for
 * the target's columns without its keys, and $s for the source.
 */
enum Workload {
    /** 61 partitions, one with 90% of the rows. */
    HOT(new Source(TEXT, PAYLOAD.and("advertiser string = " + Rows.ADVERTISER)),
        new Target(ORC, PAYLOAD, "advertiser string")),
    /** 200 Zipf-sized partitions of 8 sorted buckets, by a computed key. */
    BUCKETS(new Source(TEXT,
        PAYLOAD.and("ts bigint = floor((pow(401, $u) - 1) / 2) * 1000000000 + floor($v * 1e9)")),
        new Target(ORC, PAYLOAD.and("ts bigint"), "period bigint").bucketedBy("ts"),
        "$c, floor(ts / 1000000000) period from $s"),
    /** 365 days, and 30% of the rows with none. */
    NULLS(new Source(TEXT,
        PAYLOAD.and("day date = if($u < 0.3, null, date_add('2023-01-01', int($v * 365)))")),
        new Target(ORC, PAYLOAD, "day date")),
    /** A new day, with advertisers skewed as on earlier days, and a few new ones. */
    DAILY(new Source(TEXT, PAYLOAD.and("day string = '" + Rows.TODAY + "'",
        "advertiser string = if($u < 0.005, concat('new', int($v * 4)), " + Rows.ADVERTISER + ")")),
        new Target(ORC, PAYLOAD, "day string", "advertiser string")) {
        /** It has three earlier days, without their payload. */
        @Override
        void createTarget(Session hive, String table, String from) throws SQLException {
            super.createTarget(hive, table, from);
            hive.with(Map.of("ballast.mode", "off", "hive.exec.max.dynamic.partitions.pernode", "1000"),
                () -> hive.sql("insert into " + table + " select 0, '', concat('2024-01-0', id % 3 + 5), "
                    + "advertiser from " + from + " where advertiser not like 'new%'"));
        }

        @Override
        void resetTarget(Session hive, String table, String from) throws SQLException {
            hive.sql("alter table " + table + " drop if exists partition (" + written() + ")");
        }

        @Override
        String written() {
            return "day = '" + Rows.TODAY + "'";
        }
    },
    /** Every sixth day of six years, doubling each year, rolled up to months through a join. */
    ROLLUP(new Source(TEXT, PAYLOAD.and("shop int = int($v * 100)")).withShops()
        .partitionedBy("day string = date_add('2018-01-01', 6 * int(log2(1 + 63 * $u) * 60.8))"),
        new Target(ORC, PAYLOAD, "month string"),
        "$c, substr(day, 1, 7) month from $s s join $s_shops on s.shop = $s_shops.shop"),
    /** As {@code hot}, from ORC, with 16 more columns. */
    WIDE(new Source(ORC, Rows.WIDE.and("advertiser string = " + Rows.ADVERTISER)),
        new Target(ORC, Rows.WIDE, "advertiser string")),
    /** The latest row of each event, with the region of its shop. One region has 80% of the rows. */
    JOINED(new Source(TEXT,
        PAYLOAD.and("event bigint = if(id % 20 = 0, id + 1, id)", "shop int = int($v * 100)"))
        .withShops("region string = if(pos < 80, 'north', concat('region', pos))"),
        new Target(ORC, PAYLOAD, "region string"),
        "$c, region from (select *, row_number() over (partition by event order by id desc) place from $s) s "
            + "join $s_shops on s.shop = $s_shops.shop where place = 1"),
    /** The rows of {@code wide}, into one partition that the statement names. */
    STATIC(new Source(ORC, Rows.WIDE), new Target(ORC, Rows.WIDE, "day string").at(Rows.TODAY)),
    /** Equal partitions, and a source that is partitioned alike. */
    EVEN(new Source(TEXT, PAYLOAD.and("shop int = int($v * 100)"))
        .partitionedBy("day string = date_add('2024-01-01', int($u * 60))"),
        new Target(ORC, PAYLOAD, "day string")),
    /** Short strings into 200 partitions of 8 sorted buckets, by a computed key. */
    TRIPLES(new Source(TEXT, Rows.TRIPLES),
        new Target(ORC, Rows.TRIPLES, "period bigint").bucketedBy("created"),
        "$c, floor(created / 1000000000) period from $s"),
    /** 365 even days, in no order. */
    DAYS(new Source(ORC, Rows.NARROW.and("day string = date_add('2023-01-01', int($r * 365))")),
        new Target(ORC, Rows.NARROW, "day string")),
    /** The same rows, with 90% in one of 61 partitions. */
    NARROW_HOT(new Source(ORC, Rows.NARROW.and("advertiser string = " + Rows.ADVERTISER)),
        new Target(ORC, Rows.NARROW, "advertiser string")),
    PARQUET(NARROW_HOT.source, new Target(Format.PARQUET, Rows.NARROW, "advertiser string")),
    ACID(NARROW_HOT.source, new Target(Format.ACID, Rows.NARROW, "advertiser string")),
    /** About 1,800 days, and a NULL one. */
    TPCDS(StoreSales.SOURCE, new Target(ORC, StoreSales.COLUMNS, StoreSales.KEY).allowing(2000)),
    /** 200 columns in 60 even partitions, with about as many values as {@code days}. */
    MANY_COLUMNS(new Source(ORC, Rows.MANY.and("day string = date_add('2024-01-01', int($r * 60))"))
        .thinned(11), new Target(ORC, Rows.MANY, "day string")),
    KEPT_BACK(KeptBack.SOURCE, KeptBack.TARGET, KeptBack.SELECT);

    final Source source;
    final Target target;

    private final String select;

    /** A plain copy. */
    Workload(Source source, Target target) {
        this(source, target, target.selected().names() + " from $s");
    }

    Workload(Source source, Target target, String select) {
        this.source = source;
        this.target = target;
        this.select = select;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The whole numbers below {@code count}, as the column pos. */
    static String numbers(int count) {
        return "(select posexplode(split(space(" + (count - 1) + "), ' ')))";
    }

    /** Makes the source, with or without statistics. Workloads that share a source get the same rows. */
    void createSource(Session hive, String table, int rows, boolean statistics) throws SQLException {
        Workload first = List.of(values()).stream().filter(one -> one.source == source).findFirst().get();
        source.create(hive, table, first.toString(), rows, statistics);
    }

    /** Makes the target as it is before the insert. */
    void createTarget(Session hive, String table, String from) throws SQLException {
        hive.sql(target.format().create(table, target.columns(),
            target.keys().partitioning() + target.bucketing()));
    }

    /** Makes a target with no partitions or buckets, in which the keys are plain columns. */
    void createFlatTarget(Session hive, String table) throws SQLException {
        hive.sql(target.format().create(table, target.selected(), ""));
    }

    /** Takes away what one insert wrote. */
    void resetTarget(Session hive, String table, String from) throws SQLException {
        hive.sql("drop table " + table);
        createTarget(hive, table, from);
    }

    /** A WHERE condition for the target's rows that the insert writes. */
    String written() {
        return "true";
    }

    String query(String from) {
        return "select " + select.replace("$c", columnNames()).replace("$s", from);
    }

    /** The target's columns, less its keys. */
    String columnNames() {
        return target.columns().names();
    }

    int buckets() {
        return target.buckets();
    }
}
