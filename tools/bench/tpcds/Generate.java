import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code Generate ROWS FILE}: the first rows of store_sales, at the least scale that has them, for Hive. */
public final class Generate {
    /** Scale 1 has 2,880,404. */
    private static final double ROWS_OF_SCALE = 2_870_000;

    private Generate() {
    }

    public static void main(String[] args) throws IOException {
        int rows = Integer.parseInt(args[0]);
        Session session = Session.getDefaultSession().withScale(Math.ceil(rows / ROWS_OF_SCALE))
            .withTable(Table.STORE_SALES);
        Iterator<List<List<String>>> sales = Results.constructResults(Table.STORE_SALES, session).iterator();
        try (Writer out = Files.newBufferedWriter(Path.of(args[1]))) {
            for (int row = 0; row < rows; row++) {
                out.write(sales.next().get(0).stream().map(value -> Objects.requireNonNullElse(value, "\\N"))
                    .collect(Collectors.joining("\t", "", "\n")));
            }
        }
    }
}
