package ballast.bench;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some columns of a table. Those of a source have the expression that makes their values. */
record Columns(List<Column> all) {
    static final Columns NONE = of();

    record Column(String name, String type, String value) {
    }

    /** Each is "NAME TYPE", or "NAME TYPE = EXPRESSION". */
    static Columns of(String... columns) {
        return new Columns(Stream.of(columns).map(column -> column.split(" ", 4))
            .map(words -> new Column(words[0], words[1], words.length > 2 ? words[3] : "")).toList());
    }

    Columns and(Columns more) {
        return new Columns(Stream.concat(all.stream(), more.all.stream()).toList());
    }

    Columns and(String... more) {
        return and(of(more));
    }

    String names() {
        return join(Column::name);
    }

    String declared() {
        return join(column -> column.name + " " + column.type);
    }

    /** The clause that makes them a table's keys; empty if there are none. */
    String partitioning() {
        return all.isEmpty() ? "" : " partitioned by (" + declared() + ")";
    }

    String join(Function<Column, String> part) {
        return all.stream().map(part).collect(Collectors.joining(", "));
    }
}
