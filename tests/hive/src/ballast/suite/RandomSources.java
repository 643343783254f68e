package ballast.suite;

import ballast.sandbox.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The tables (id, v, m) that the random suite reads, each made when a case first needs it. */
final class RandomSources {
    static final int ROWS = 2400;
    static final int FILES = 4;
    /** The key m of each row, negated. 0 is written as NULL. */
    static final List<IntUnaryOperator> SKEWS = List.of(i -> i % 10 > 0 ? 1 : i / 10 % 5,
        i -> i % 7 > 1 ? 3 : i / 7 % 5, i -> Integer.numberOfTrailingZeros(i + 1) % 5, i -> i % 4 + 1,
        i -> i % 3 > 0 ? 0 : i % 4, i -> 4 * i * i / (ROWS * ROWS),
        i -> 4 - (int) Math.sqrt(i % 16));

    private static final int EVENTS = 40_000;
    private static final int VISIT = 20;

    /** TEXT has no statistics, and ANALYZED is text with true ones. The others get wrong ones. */
    enum Form { TEXT, ANALYZED, ORC, PARTITIONED }

    /** Its ids count from 0. A text source has {@code files}, each of which is one split. */
    record Source(String name, int rows, List<Path> files) {
    }

    private final Map<String, Source> made = new HashMap<>();
    private final Session hive;
    private final Path home;

    /** No case's settings may reach {@code hive}, so that a seed gives the same case by itself. */
    RandomSources(Session hive, Path home) throws Exception {
        this.hive = hive;
        this.home = home;
        hive.sql("create external table names (n int, name string);"
            + "insert into names select posexplode(array('a', 'b', 'é')) as (n, name);"
            + "create external table picks (id int) stored as orc; insert into picks select id * 7 "
            + "from (select posexplode(split(space(99), ' ')) as (id, blank)) g");
    }

    Source skewed(int skew, Form form) throws Exception {
        String name = "skew" + skew + "_" + form.name().toLowerCase();
        if (!made.containsKey(name)) {
            made.put(name, switch (form) {
                case TEXT, ANALYZED -> text(name, ROWS, form,
                    i -> "value " + i + "\t" + key(SKEWS.get(skew).applyAsInt(i)));
                case ORC -> copy(name, skew, "(id int, v string, m int) stored as orc", "");
                case PARTITIONED -> copy(name, skew, "(id int, v string) partitioned by (m int) "
                    + "stored as parquet", " partition (m)");
            });
        }
        return made.get(name);
    }

    /** A log in time order. The events of a visit are neighbours, and share a value and a key. */
    Source events(Form form) throws Exception {
        String name = "events_" + form.name().toLowerCase();
        if (!made.containsKey(name)) {
            made.put(name, text(name, EVENTS, form, i -> {
                SplittableRandom visit = new SplittableRandom(i / VISIT);
                return "%016x%016x\t%s".formatted(visit.nextLong(), visit.nextLong(),
                    key(SKEWS.get(0).applyAsInt(i / VISIT)));
            }));
        }
        return made.get(name);
    }

    String value(String query) throws Exception {
        return hive.sql(query).get(0);
    }

    private static String key(int m) {
        return m == 0 ? "\\N" : "-" + m;
    }

    private Source copy(String name, int skew, String layout, String partition) throws Exception {
        hive.sql("create external table " + name + " " + layout + "; insert into " + name + partition
            + " select * from " + skewed(skew, Form.TEXT).name());
        return new Source(name, ROWS, List.of());
    }

    private Source text(String name, int rows, Form form, IntFunction<String> rest) throws Exception {
        Path folder = Files.createDirectory(home.resolve(name));
        List<Path> files = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            files.add(Files.write(folder.resolve("data" + file), IntStream.range(file * rows / FILES,
                (file + 1) * rows / FILES).mapToObj(i -> i + "\t" + rest.apply(i)).toList()));
        }
        hive.sql("create external table " + name + " (id int, v string, m int) row format delimited fields "
            + "terminated by '\\t' location 'file://" + folder + "'");
        if (form == Form.ANALYZED) {
            String analyze = "analyze table " + name + " compute statistics";
            hive.sql(analyze + ";" + analyze + " for columns");
        }
        return new Source(name, rows, files);
    }
}
