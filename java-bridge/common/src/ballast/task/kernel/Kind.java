package ballast.task.kernel;

/** How a vector holds its values. native/kernel/column.h has the same list. */
public enum Kind {
    BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, TEXT
}
