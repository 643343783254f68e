package ballast.suite;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.suite.RandomDraw.Varies;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table that a random case has loaded, and the checks of it. */
final class RandomTable {
    /** How much larger than stock Hive's table the other may be. */
    private static final double GROWTH = 1.10;
    /** The bytes allowed besides, for the header and footer of each additional file. */
    private static final int FILE_ALLOWANCE = 1024;

    private final RandomDraw draw;
    private final Snapshot snapshot;
    private final List<String> rows;
    private long bytes;
    private int files;

    RandomTable(Sandbox sandbox, Session hive, String name, RandomDraw draw) throws Exception {
        this.draw = draw;
        snapshot = new Snapshot(sandbox, hive, name);
        rows = snapshot.allRows();
        try (Stream<Path> paths = Files.walk(sandbox.home().resolve("warehouse/" + name))) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                if (!file.getFileName().toString().matches("[._].*")) {
                    bytes += Files.size(file);
                    files++;
                }
            }
        }
    }

    static void check(boolean holds, String check, String detail) {
        if (!holds) {
            throw new AssertionError("check of " + check + ": " + detail);
        }
    }

    static void checkEqual(Object stock, Object other, String check) {
        if (!stock.equals(other)) {
            String one = stock.toString();
            String two = other.toString();
            int from = Math.max(0, Arrays.mismatch(one.toCharArray(), two.toCharArray()) - 40);
            check(false, check, "stock has " + excerpt(one, from) + ", and Ballast " + excerpt(two, from));
        }
    }

    private static String excerpt(String text, int from) {
        return "<" + text.substring(from, Math.min(text.length(), from + 160)) + ">";
    }

    private static int id(String row) {
        return Integer.parseInt(row.substring(0, row.indexOf('\t')));
    }

    /** What the statement itself promises, with no other table to go by. */
    void checkAlone() {
        long distinct = rows.stream().map(RandomTable::id).distinct().count();
        check(distinct > 0 && distinct == rows.size(), "each id once",
            rows.size() + " rows hold " + distinct + " ids");
        if (draw.rerun) {
            boolean filtered = draw.query.varies() == Varies.ODD_IDS;
            long count = rows.stream().filter(row -> !filtered || id(row) % 2 == 0).count();
            long expected = filtered ? draw.source.rows() / 2 : draw.query.count();
            check(count == expected, "the row count", count + " in place of " + expected);
        }
    }

    void checkAgainst(RandomTable stock) {
        checkAlone();
        Varies varies = draw.query.varies();
        checkEqual(stock.fixedRows(), fixedRows(), "rows");
        if (varies == Varies.NOTHING || varies == Varies.VALUE || varies == Varies.CHOICE_IN_PARTITION) {
            checkEqual(stock.snapshot.numRows, snapshot.numRows, "numRows");
        } else if (stock.numRows().equals(stock.counts())) {
            check(numRows().equals(counts()), "numRows", numRows() + " for partitions of " + counts());
        }
        if (varies == Varies.NOTHING || varies == Varies.VALUE) {
            checkEqual(stock.names(), names(), "file names");
            checkEqual(stock.byPlace(stock.snapshot.order), byPlace(snapshot.order), "the order in files");
            checkEqual(stock.fixed(stock.snapshot.firstBucket), fixed(snapshot.firstBucket), "bucket 1");
        }
        // Rows that differ, or come in another order, compress differently in any plan.
        if (varies == Varies.NOTHING && !draw.reversed) {
            check(bytes <= GROWTH * stock.bytes + FILE_ALLOWANCE * Math.max(0, files - stock.files), "bytes",
                bytes + " in " + files + " files, against stock's " + stock.bytes + " in " + stock.files);
        }
    }

    /** As much of the rows, and of where they are, as every right run has alike. */
    private Object fixedRows() {
        Map<String, List<String>> places = byPlace(snapshot.rows);
        places.replaceAll((place, some) -> fixed(some));
        return switch (draw.query.varies()) {
            case NOTHING, VALUE -> places;
            case ODD_IDS -> {
                places.values().removeIf(List::isEmpty);
                yield places;
            }
            case KEY -> fixed(rows);
            case CHOICE -> rows.size();
            case CHOICE_IN_PARTITION -> places.entrySet().stream()
                .map(place -> place.getKey() + ": " + place.getValue().size() + " rows").toList();
        };
    }

    private List<String> fixed(List<String> some) {
        Varies varies = draw.query.varies();
        UnaryOperator<String> mask = row -> switch (varies) {
            case VALUE -> row.replaceFirst("\t[^\t]*", "");
            case KEY -> row.substring(0, row.lastIndexOf('\t'));
            default -> row;
        };
        return some.stream().filter(row -> varies != Varies.ODD_IDS || id(row) % 2 == 0).map(mask).sorted()
            .toList();
    }

    /** A bucket's file is named for the attempt that wrote it, and the fault may strike any writer. */
    private String withoutAttempt(String path) {
        return draw.rerun ? path.replaceFirst("(\\d{5})_\\d+$", "$1") : path;
    }

    private List<String> names() {
        return snapshot.names.stream().map(this::withoutAttempt).sorted().toList();
    }

    private Map<String, List<String>> byPlace(Map<String, List<String>> byPath) {
        Map<String, List<String>> places = new TreeMap<>();
        byPath.forEach((path, some) -> places.computeIfAbsent(withoutAttempt(path), key -> new ArrayList<>())
            .addAll(some));
        return places;
    }

    /** Each partition's rows by its statistics, for a table with one key. */
    private Map<String, String> numRows() {
        Map<String, String> numRows = new TreeMap<>();
        snapshot.numRows.forEach((key, count) -> numRows.put(key.substring(1, key.length() - 1)
            .replace("__HIVE_DEFAULT_PARTITION__", "NULL"), count));
        return numRows;
    }

    private Map<String, String> counts() {
        return new TreeMap<>(rows.stream().collect(Collectors.groupingBy(
            row -> row.substring(row.lastIndexOf('\t') + 1).replace("__HIVE_DEFAULT_PARTITION__", "NULL"),
            Collectors.collectingAndThen(Collectors.counting(), String::valueOf))));
    }
}
