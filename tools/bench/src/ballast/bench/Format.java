package ballast.bench;

/** How one of the benchmark's tables is stored. Dropping a table deletes its files. */
enum Format {
    TEXT("row format delimited fields terminated by '\\t'"),
    ORC("stored as orc"),
    PARQUET("stored as parquet"),
    ACID("stored as orc");

    private final String clause;

    Format(String clause) {
        this.clause = clause;
    }

    /** {@code layout} has the clauses for partitions and buckets. */
    String create(String table, Columns columns, String layout) {
        return "create " + (this == ACID ? "" : "external ") + "table " + table + " (" + columns.declared()
            + ")" + layout + " " + clause + " tblproperties ('"
            + (this == ACID ? "transactional" : "external.table.purge") + "'='true')";
    }
}
