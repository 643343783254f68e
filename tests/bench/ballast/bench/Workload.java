package ballast.bench;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** The benchmark's inserts. Each source is text, made from a seed, with rows of about 100 bytes. */
enum Workload {
    /** 61 partitions, one with 90% of the rows. */
    HOT("advertiser string", "", "(advertiser string)", "advertiser from $s", Workload::advertiser),
    /** 200 Zipf-sized partitions of 8 sorted buckets, by a computed key. */
    BUCKETS("ts bigint", "", "(period bigint) clustered by (ts) sorted by (ts) into 8 buckets",
        "ts, floor(ts / 1000000000) from $s",
        random -> "" + (Draw.ZIPF.next(random) * 1_000_000_000L + random.nextInt(1_000_000_000))),
    /** 365 days, and 30% of the rows with none. */
    NULLS("day date", "", "(day date)", "day from $s",
        random -> random.nextInt(10) < 3 ? "\\N" : day(2023, random.nextInt(365))),
    /** A new day, with advertisers skewed as on earlier days, and a few new ones. */
    DAILY("day string, advertiser string", "", "(day string, advertiser string)", "day, advertiser from $s",
        random -> "2024-01-08\t" + (random.nextInt(200) == 0 ? "new" + random.nextInt(4)
        : advertiser(random))),
    /** Days that grow each year, rolled up to months through a join. */
    ROLLUP("shop int", "day", "(month string)",
        "substr(day, 1, 7) from $s s join shops on s.shop = shops.shop",
        random -> random.nextInt(Workload.SHOPS) + "/" + day(2018, Draw.GROWING.next(random) * 6)),
    /** The control: equal partitions, and a source that is partitioned alike. */
    EVEN("shop int", "day", "(day string)", "day from $s",
        random -> random.nextInt(Workload.SHOPS) + "/" + day(2024, random.nextInt(60)));

    static final int SHOPS = 100;

    private final String columns;
    private final String partitionKey;
    private final String layout;
    private final String select;
    /** The source's own columns, then a slash and the partition if it has them. */
    private final Function<SplittableRandom, String> row;

    Workload(String columns, String partitionKey, String layout, String select,
             Function<SplittableRandom, String> row) {
        this.columns = columns;
        this.partitionKey = partitionKey;
        this.layout = layout;
        this.select = select;
        this.row = row;
    }

    private static String advertiser(SplittableRandom random) {
        return random.nextInt(10) > 0 ? "acme" : "advertiser" + random.nextInt(60);
    }

    private static String day(int year, int days) {
        return LocalDate.of(year, 1, 1).plusDays(days).toString();
    }

    /** Whole numbers from 0, each as likely as its weight. */
    private record Draw(double[] upTo) {
        static final Draw ZIPF = of(200, rank -> 1.0 / (rank + 1));
        /** Every sixth day of six years, doubling each year. */
        static final Draw GROWING = of(365, step -> Math.pow(2, step / 61.0));

        static Draw of(int count, IntToDoubleFunction weight) {
            double[] upTo = new double[count];
            Arrays.setAll(upTo, weight);
            Arrays.parallelPrefix(upTo, Double::sum);
            return new Draw(upTo);
        }

        int next(SplittableRandom random) {
            int found = Arrays.binarySearch(upTo, random.nextDouble() * upTo[upTo.length - 1]);
            return found < 0 ? -found - 1 : found;
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Creates the table {@code source}, with no statistics. */
    void createSource(Sandbox sandbox, Session hive, String source, int rows) throws IOException,
        SQLException {
        Path folder = Files.createDirectory(sandbox.home().resolve(source));
        SplittableRandom random = new SplittableRandom(ordinal());
        Map<String, Writer> files = new HashMap<>();
        char[] payload = new char[80];
        for (int id = 0; id < rows; id++) {
            String[] parts = row.apply(random).split("/");
            String partition = parts.length > 1 ? partitionKey + "=" + parts[1] : "";
            if (!files.containsKey(partition)) {
                files.put(partition,
                    Files.newBufferedWriter(Files.createDirectories(folder.resolve(partition))
                    .resolve("data")));
            }
            for (int i = 0; i < payload.length; i++) {
                payload[i] = (char) ('0' + random.nextInt(64));
            }
            files.get(partition).append(id + "\t").append(new String(payload)).append("\t" + parts[0] + "\n");
        }
        for (Writer file : files.values()) {
            file.close();
        }
        hive.sql("create external table " + source + " (id bigint, payload string, " + columns + ")"
            + (partitionKey.isEmpty() ? "" : " partitioned by (" + partitionKey + " string)")
            + " row format delimited fields terminated by '\\t' location '" + folder + "'"
            + (partitionKey.isEmpty() ? "" : "; msck repair table " + source));
    }

    String createTarget(String table) {
        return "create external table " + table + " (id bigint, payload string"
            + (this == BUCKETS ? ", ts bigint" : "")
            + ") partitioned by " + layout + " stored as orc tblproperties ('external.table.purge'='true')";
    }

    String query(String source) {
        return "select id, payload, " + select.replace("$s", source);
    }

    int buckets() {
        return this == BUCKETS ? 8 : 0;
    }
}
