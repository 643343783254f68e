package ballast.bench;

import ballast.sandbox.Session;
import java.sql.SQLException;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The table that a workload reads. Hive makes it from a seed, so any server can. In a column's expression,
 * id is the row's number. $u and $v are two uniform draws from 0 to 1 that the row's columns share, and each
 * $r is a draw of its own.
 *
 * @param shops    the columns of SOURCE_shops, a table of 100 rows to join with; empty if there is none
 * @param thinning the number of rows that is asked for is divided by this
 */
record Source(Format format, Columns columns, Columns keys, Columns shops, int thinning) {
    private static final int BLOCK = 1000;
    private static final Pattern OWN_DRAW = Pattern.compile("\\$r");

    Source(Format format, Columns columns) {
        this(format, columns, Columns.NONE, Columns.NONE, 1);
    }

    Source partitionedBy(String key) {
        return new Source(format, columns, Columns.of(key), shops, thinning);
    }

    Source withShops(String... more) {
        return new Source(format, columns, keys, Columns.of("shop int = pos").and(more), thinning);
    }

    Source thinned(int by) {
        return new Source(format, columns, keys, shops, by);
    }

    /** Makes and fills the table. {@code statistics} says whether it gets table and column statistics. */
    void create(Session hive, String table, String seed, int rows, boolean statistics) throws SQLException {
        hive.sql(format.create(table, columns, keys.partitioning()));
        if (this == StoreSales.SOURCE) {
            StoreSales.load(hive, table, rows);
        } else {
            Map<String, String> settings = Map.of("ballast.mode", "off", "mapreduce.job.reduces", "4",
                "hive.exec.max.dynamic.partitions.pernode", "1000", "hive.stats.autogather", "" + statistics,
                "hive.stats.column.autogather", "false");
            hive.with(settings,
                () -> hive.sql("insert overwrite table " + table + " " + generate(seed, rows / thinning)));
        }
        if (statistics) {
            hive.sql("analyze table " + table + " compute statistics for columns");
        }
        if (!shops.all().isEmpty()) {
            hive.sql(Format.ORC.create(table + "_shops", shops, "") + "; insert overwrite table " + table
                + "_shops select " + shops.join(Columns.Column::value) + " from " + Workload.numbers(100)
                + " p");
        }
    }

    private String generate(String seed, int rows) {
        String ids = "select pos * " + BLOCK + "L + n id from (select pos from "
            + Workload.numbers(rows / BLOCK + 1) + " p distribute by pos) b lateral view "
            + "posexplode(split(space(" + (BLOCK - 1) + "), ' ')) r as n, x";
        long[] draws = {0};
        String values = OWN_DRAW.matcher(columns.and(keys).join(Columns.Column::value))
            .replaceAll(own -> draw("id + " + (++draws[0] << Integer.SIZE) + "L"));
        return "select " + values.replace("$u", draw("concat('" + seed + "u', id)"))
            .replace("$v", draw("concat('" + seed + "v', id)")) + " from (" + ids + ") i where id < " + rows;
    }

    private static String draw(String from) {
        return "(pmod(murmur_hash(" + from + "), 1073741824) / 1073741824D)";
    }
}
