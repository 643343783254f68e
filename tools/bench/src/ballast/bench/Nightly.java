package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.time.LocalDate;

/** One workload as a nightly load: its source grows, and its dates move on. */
final class Nightly {
    private static final double GROWTH = 0.03;
    private static final LocalDate FIRST = LocalDate.of(2024, 1, 8);

    final Workload workload;

    private final Session hive;
    private final String source;
    private final String table;
    private final int rows;

    Nightly(Session hive, Workload workload, int rows) throws SQLException {
        this.hive = hive;
        this.workload = workload;
        this.rows = rows;
        source = workload + "_source";
        table = workload + "_target";
        hive.with(Plan.OFF, () -> {
            workload.createSource(hive, source, rows, true);
            workload.createTarget(hive, table, source);
            return null;
        });
    }

    static String date(int night) {
        return FIRST.plusDays(night).toString();
    }

    /** Whether the largest partition is that of the night's date. */
    boolean hasMovingKey() {
        return workload == Workload.HOT || workload == Workload.WIDE;
    }

    private String query(int night) {
        String query = workload.query(source);
        String date = "'" + date(night) + "'";
        if (hasMovingKey()) {
            return query.replace("advertiser from", "string(date_sub(" + date
                + ", if(advertiser = 'acme', 0, 1 + int(substr(advertiser, 11))))) advertiser from");
        }
        return workload == Workload.DAILY ? query.replace("day, advertiser", date + " as day, advertiser")
            : query;
    }

    /**
     * Runs one night's insert. The target is emptied first, except that of {@code daily}, which gains a day.
     */
    Run run(int night) throws SQLException, IOException {
        if (workload != Workload.DAILY) {
            workload.resetTarget(hive, table, source);
        }
        return hive.run("insert overwrite table " + table + " partition ("
            + workload.target.spec().replace(FIRST.toString(), date(night)) + ") " + query(night));
    }

    /** Checks that the target has the rows of this night's query. Call it before the source grows. */
    void verify(int night) throws SQLException {
        String sum = "select count(*), sum(murmur_hash(" + workload.columnNames() + ")) from ";
        String written = workload.written().replace(FIRST.toString(), date(night));
        if (!hive.sql(sum + table + " where " + written).equals(hive.sql(sum + "(" + query(night) + ") q"))) {
            throw new Refusal(workload + ", night " + night + ": THE TABLE IS WRONG");
        }
    }

    /**
     * Grows the source by 3% a night, with copies of its first rows. A partitioned source gains a file in
     * each partition, so it grows only every third night, by three times as much.
     */
    void grow(int night) throws SQLException {
        int every = workload.source.keys().all().isEmpty() ? 1 : 3;
        if (night % every == 0) {
            hive.with(Plan.OFF, () -> hive.sql("insert into " + source + " select * from " + source
                + " where id < " + (int) (GROWTH * every * rows) + " limit "
                + (int) (GROWTH * every * rows)));
        }
    }
}
