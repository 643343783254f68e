package ballast.bench;

import java.util.List;
import java.util.Map;

/**
 * One statement of the suite etl or unchanged. $t is its target, which has the columns id, payload and x, and
 * the key k. $arrivals is the folder of the table arrivals. {@code before} prepares a new target, with
 * Ballast off.
 */
record EtlStatement(String name, String storage, String before, Map<String, String> settings, String sql) {
    private static final String ORC = "stored as orc tblproperties ('external.table.purge'='true')";
    private static final String ACID = "stored as orc tblproperties ('transactional'='true')";
    private static final String BUCKETS = "clustered by (id) into 4 buckets " + ACID;
    private static final String INSERT = "insert into $t partition (k) ";
    private static final String COPY = INSERT + "select id, payload, '', k from ";
    private static final String LATEST =
        "(select *, row_number() over (partition by event order by id desc) place from events) e ";
    private static final String MERGE =
        "merge into $t using events e on $t.id = e.id when matched then update "
        + "set x = 'new' when not matched then insert values (e.id, e.payload, '', e.k)";
    private static final Map<String, String> UNSORTED =
        Map.of("hive.optimize.sort.dynamic.partition.threshold", "-1");
    /** Hive counts buckets against this limit, and Ballast does not raise it for the writers of deletes. */
    private static final Map<String, String> ROOMY =
        Map.of("hive.exec.max.dynamic.partitions.pernode", "2000");

    /** The sources, in order. Of the rows of events, 85% have one of 61 values of k. $n is their count. */
    static final List<String> SOURCES = List.of(
        // Each column hashes a text of its own: murmur_hash(id, 1) and murmur_hash(id, 2) are correlated.
        """
        create external table events as
        select id, substr(base64(unhex(sha2(string(id), 512))), 1, 86) payload,
            if(id % 20 = 0, id + 1, id) event, pmod(murmur_hash(concat('shop', id)), 100) shop,
            id % 1000 / 8D amount, if(pmod(murmur_hash(concat('hot', id)), 100) < 85, 'acme',
                concat('a', pmod(murmur_hash(concat('cold', id)), 60))) k
        from (select pos * 1000L + n id
            from (select pos from $numbers p where pos * 1000 < $n distribute by pos) b
            lateral view posexplode(split(space(999), ' ')) r as n, x) i"""
            .replace("$numbers", Workload.numbers(100_000)),
        "create external table shops stored as orc as "
            + "select pos shop, if(pos < 80, 'north', concat('r', pos)) region from " + Workload.numbers(100)
            + " p",
        "analyze table shops compute statistics for columns",
        "create external table in_avro stored as avro as select id, payload, k from events",
        "create external table in_json stored as jsonfile as select id, payload, k from events",
        "create external table in_csv row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde' as "
            + "select string(id) id, payload, k from events",
        "create external table by_shop (id bigint, payload string, k string) partitioned by (shop int)",
        "insert into by_shop select id, payload, k, shop div 5 from events",
        "create external table arrivals as select id, payload, '' x, k from events",
        "create table in_acid " + ACID + " as select id, payload, k from events",
        "set hive.exec.compress.output=true",
        "set mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec",
        "create external table in_gzip as select id, payload, k from events",
        "reset hive.exec.compress.output",
        "create external table in_serde like events location '$events'",
        "alter table in_serde set serde 'ballast.server.UsersSerDe'",
        "create temporary function stamp as 'ballast.server.Stamp'");

    static final List<EtlStatement> ALL = List.of(
        of("plain", COPY + "events"),
        of("dedupe", COPY + LATEST + "where place = 1"),
        of("dedupe-join", INSERT + "select id, payload, '', region from " + LATEST
            + "join shops s on e.shop = s.shop where place = 1"),
        of("dedupe-rank", COPY + LATEST.replace("row_number", "rank") + "where place = 1"),
        of("udf", INSERT + "select id, payload, string(stamp(int(id))), k from events"),
        of("uuid", INSERT + "select id, payload, uuid(), k from events"),
        of("reflect", INSERT + "select id, payload, reflect('java.lang.Long', 'toHexString', id), k from "
            + "events"),
        of("sum-of-doubles", INSERT + "select event, max(payload), string(sum(amount)), k from events "
            + "group by event, k"),
        of("roll-up", INSERT + "select shop % 3, '', string(count(*)), k from events group by shop % 3, k"),
        of("dimension-key", INSERT + "select id, payload, '', region from events e join shops s "
            + "on e.shop = s.shop"),
        of("lateral-key", INSERT + "select id, payload, '', tag from events lateral view "
            + "explode(split(k, ',')) t as tag"),
        of("window-key", INSERT + "select id, payload, '', min(k) over (partition by event) from events"),
        of("union", COPY + "events where id % 2 = 0 union all select id, payload, '', k from in_avro "
            + "where id % 2 = 1"),
        of("rare-filter", COPY + "events where id % 1500 = 7"),
        of("limit", INSERT + "select id, payload, '', string(id) from events order by id limit 10"),
        of("distribute", COPY + "events distribute by k"),
        unsorted("distribute-unsorted", COPY + "events distribute by k"),
        of("distribute-sort", COPY + "events distribute by k sort by id"),
        unsorted("distribute-sort-unsorted", COPY + "events distribute by k sort by id"),
        of("distribute-rand", COPY + "events distribute by k, rand()"),
        unsorted("distribute-rand-unsorted", COPY + "events distribute by k, rand()"),
        of("avro", COPY + "in_avro"),
        of("json", COPY + "in_json"),
        of("csv", COPY + "in_csv"),
        of("gzip", COPY + "in_gzip"),
        of("serde", COPY + "in_serde"),
        of("pruned", COPY + "by_shop b join shops s on b.shop = s.shop and s.shop % 10 < 9 and region = "
            + "'north'"),
        of("load-data", "load data inpath '$arrivals' into table $t inputformat "
            + "'org.apache.hadoop.mapred.TextInputFormat' serde "
            + "'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'"),
        of("static", "insert into $t partition (k='all') select id, payload, '' from events"),
        new EtlStatement("insert-only", ACID.replace("')", "', 'transactional_properties'='insert_only')"),
            "",
            Map.of(), COPY + "events"),
        new EtlStatement("merge", ACID, COPY + "events where id % 50 = 0", Map.of(), MERGE),
        new EtlStatement("merge-buckets", BUCKETS, COPY + "events where id % 50 = 0", ROOMY, MERGE),
        new EtlStatement("update", BUCKETS, COPY + "events", ROOMY,
            "update $t set x = 'new' where id % 2 = 0"),
        new EtlStatement("ctas", null, "", Map.of(), "create external table $t partitioned by (k) " + ORC
            + " as select id, payload, '' x, k from events"),
        new EtlStatement("view", null, "", Map.of(),
            "create materialized view $t disable rewrite partitioned on (k) "
            + "stored as orc as select id, payload, '' x, k from in_acid"));

    static EtlStatement of(String name, String sql) {
        return new EtlStatement(name, ORC, "", Map.of(), sql);
    }

    /** A statement whose session has the sorted shuffle off, as migration tools set it. */
    private static EtlStatement unsorted(String name, String sql) {
        return new EtlStatement(name, ORC, "", UNSORTED, sql);
    }

    /** The SQL that makes the target; empty if the statement makes its own. */
    String create() {
        return storage == null ? "" : "create " + (storage.contains("transactional") ? "" : "external ")
            + "table $t (id bigint, payload string, x string) partitioned by (k string) " + storage + ";"
            + before;
    }

    String drop() {
        return sql.startsWith("create materialized") ? "drop materialized view $t" : "drop table $t";
    }
}
