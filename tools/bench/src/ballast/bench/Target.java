package ballast.bench;

import java.util.Map;

/**
 * The table that a workload writes.
 *
 * @param constant  the value that the statement gives its one key; null if the keys are dynamic
 * @param sortedBy  the column that its buckets are clustered and sorted by; null if it has none
 * @param settings  what Hive needs to write it at all, and so every plan has
 */
record Target(Format format, Columns columns, Columns keys, String constant, String sortedBy,
              Map<String, String> settings) {
    private static final int BUCKETS = 8;

    Target(Format format, Columns columns, String... keys) {
        this(format, columns, Columns.of(keys), null, null, Map.of());
    }

    Target at(String value) {
        return new Target(format, columns, keys, value, sortedBy, settings);
    }

    Target bucketedBy(String column) {
        return new Target(format, columns, keys, constant, column, settings);
    }

    /** The same table, with Hive's limit on dynamic partitions raised. */
    Target allowing(int partitions) {
        return new Target(format, columns, keys, constant, sortedBy,
            Map.of("hive.exec.max.dynamic.partitions", "" + partitions));
    }

    int buckets() {
        return sortedBy == null ? 0 : BUCKETS;
    }

    /** The clause for its buckets; empty if it has none. */
    String bucketing() {
        return sortedBy == null ? ""
            : " clustered by (%1$s) sorted by (%1$s) into %2$d buckets".formatted(sortedBy, BUCKETS);
    }

    /** What the insert's SELECT gives. */
    Columns selected() {
        return constant == null ? columns.and(keys) : columns;
    }

    /** What follows PARTITION in the insert. */
    String spec() {
        return keys.names() + (constant == null ? "" : "='" + constant + "'");
    }
}
