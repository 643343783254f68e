package ballast.bench;

import ballast.sandbox.Session;
import java.sql.SQLException;
import java.util.List;

/**
 * What a large table holds, by Hive's own count.
 *
 * @param cells a line for each partition, or each bucket file: its path, rows and checksum
 */
record Contents(List<String> cells, long rows, long checksum, long partitions, long files) {
    static Contents of(Session hive, String table, boolean bucketed) throws SQLException {
        return of(hive, table, "true", bucketed);
    }

    static Contents of(Session hive, String table, String where, boolean bucketed) throws SQLException {
        String path = "regexp_replace(file, '.*/" + table + "/', '')";
        String cell = bucketed ? path : "regexp_replace(" + path + ", '/[^/]*$', '')";
        List<String[]> lines = hive.sql("select " + cell + ", sum(n), sum(checksum), count(*) from (select "
                + "input__file__name file, count(*) n, sum(murmur_hash(*)) checksum from " + table
                + " where " + where + " group by input__file__name) f group by " + cell)
            .stream().sorted().map(line -> line.split("\t")).toList();
        return new Contents(lines.stream().map(line -> line[0] + " " + line[1] + " " + line[2]).toList(),
            lines.stream().mapToLong(line -> Long.parseLong(line[1])).sum(),
            lines.stream().mapToLong(line -> Long.parseLong(line[2])).sum(),
            lines.stream().map(line -> bucketed ? line[0].replaceAll("/[^/]*$", "") : line[0]).distinct()
                .count(),
            lines.stream().mapToLong(line -> Long.parseLong(line[3])).sum());
    }
}
