package ballast.suite;

import static ballast.suite.RandomTable.check;
import static ballast.suite.RandomTable.checkEqual;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.WeighingFileSystem;
import ballast.suite.RandomStorageDraw.Subject;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Seeded cases of formats, merging, memory and file sizes, with every move on at a small scale. */
@Tag("random")
class RandomStorageTest extends OwnServerCase {
    /** A file is meant to have 64 times its cost. Rows are measured otherwise in a task than as text. */
    private static final int SMALL_BYTES = 32 * RandomStorageDraw.FILE_COST;
    private static final String ROWS_OF = "select input__file__name, k, id, length(v), hash(v), n, d from ";
    private static final List<String> LATER = List.of("alter table $t set tblproperties ('EXTERNAL'='false');"
        + "alter table $t set tblproperties ('transactional'='true');"
        + "insert into $t partition (k) select id + 100000, v, n, d, k from $s",
        // Stock Hive 3's DELETE fails with several reducers.
        RandomDraw.SORT_BY_DEFAULT + "; reset hive.exec.reducers.bytes.per.reducer;"
            + "delete from $t where id % 100 = 0",
        "update $t set n = -1 where id % 100 = 1");

    private final Map<String, Integer> tally = new TreeMap<>();
    private RandomStorageDraw draw;
    private String source;

    /** RANDOM_AUXLIB names another build's two files, to show what the cases find in it. */
    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("tez.runtime.io.sort.mb", "8", "fs.file.impl",
            WeighingFileSystem.class.getName(), "tez.am.inline.task.execution.max-tasks", "1"));
        if (System.getenv("RANDOM_AUXLIB") != null) {
            server.install(Path.of(System.getenv("RANDOM_AUXLIB")));
        }
        server.start(Sandbox.QUICK);
    }

    private record DataFile(String partition, int rows, long bytes) {
    }

    /** @param held the most that a task with an open file had on the heap, if the rows are long */
    private record Load(String table, Run run, List<String> rows, List<DataFile> files, long held) {
        boolean merged() {
            return run.tasks().stream().anyMatch(task -> task.vertex().startsWith("File Merge"));
        }

        long count(String partition, Predicate<DataFile> which) {
            return files.stream().filter(file -> file.partition.equals(partition)).filter(which).count();
        }
    }

    private String fill(String sql, String table) {
        return sql.replace("$t", table).replace("$s", source);
    }

    private Load load(String mode) throws Exception {
        String table = create(draw.ddl.replace("$s", source));
        Path weights = sandbox.home().resolve("log/weights");
        hive.sql("set ballast.mode=" + mode);
        try {
            if (draw.is(Subject.LONG_ROWS)) {
                Files.createFile(weights);
            }
            Run run = hive.run(fill(draw.insert, table));
            long held = Files.exists(weights) ? findHeld(Files.readAllLines(weights)) : 0;
            Files.deleteIfExists(weights);
            List<DataFile> files = new ArrayList<>();
            return new Load(table, run, read(table, files), files, held);
        } finally {
            Files.deleteIfExists(weights);
            hive.sql("set ballast.mode=off");
        }
    }

    private static long findHeld(List<String> weights) {
        check(weights.size() > 1 && weights.get(0).startsWith("start"), "the scales", weights.toString());
        List<Long> bytes = weights.stream().map(line -> Long.valueOf(line.split(" ")[1])).toList();
        return Collections.max(bytes) - bytes.get(0);
    }

    private List<String> read(String table, List<DataFile> files) throws Exception {
        List<String> rows = new ArrayList<>();
        Map<String, Integer> counts = new TreeMap<>();
        for (String line : hive.sql(ROWS_OF + table)) {
            String[] fields = line.split("\t", 2);
            counts.merge(fields[0], 1, Integer::sum);
            rows.add(fields[1]);
        }
        for (Map.Entry<String, Integer> file : counts.entrySet()) {
            Path path = Path.of(URI.create(file.getKey()).getPath());
            files.add(new DataFile(path.getParent().getFileName().toString(), file.getValue(),
                Files.size(path)));
        }
        Collections.sort(rows);
        return rows;
    }

    /** Where stock Hive's own merge job has changed rows, a plan without that job has the right ones. */
    private void checkRows(Load stock, Load load) throws Exception {
        if (stock.merged() && !load.merged() && !stock.rows.equals(load.rows)) {
            hive.sql("set hive.merge.tezfiles=false");
            checkEqual(load("off").rows, load.rows, "rows, against a load with no merge");
        } else {
            checkEqual(stock.rows, load.rows, "rows");
        }
    }

    /** What is left of a partition after its large files may be small, as stock Hive's one file may. */
    private void checkFiles(Load stock, Load load) {
        String both = "Ballast has " + load.files + ", and stock " + stock.files;
        int rowWidth = draw.is(Subject.LONG_ROWS) ? 100 : 1;
        Predicate<DataFile> small = file -> RandomStorageDraw.sourceBytes(file.rows) * rowWidth < SMALL_BYTES;
        Predicate<DataFile> unmerged = file -> file.bytes < draw.mergeUnder;
        for (String partition : load.files.stream().map(DataFile::partition).distinct().toList()) {
            long stocks = stock.count(partition, file -> true);
            check(load.count(partition, small) <= stocks, "small files in " + partition, both);
            check(load.count(partition, unmerged) <= stock.count(partition, unmerged),
                "files that the site would have merged in " + partition, both);
            check(!draw.is(Subject.COMPACTION) || load.count(partition, file -> true) <= stocks,
                "a compaction's files in " + partition, both);
        }
    }

    private void checkLater(Load stock, Load load) throws Exception {
        for (String sql : LATER) {
            try {
                hive.sql(fill(sql, stock.table));
            } catch (SQLException e) {
                System.out.println("         stock Hive's table fails " + sql + ": " + Seeds.brief(e));
                return;
            }
            try {
                hive.sql(fill(sql, load.table));
            } catch (SQLException e) {
                check(false, sql, "it fails: " + Seeds.brief(e));
            }
        }
        checkEqual(read(stock.table, new ArrayList<>()), read(load.table, new ArrayList<>()),
            "rows after the table was made transactional");
        tally.merge("changed as a transactional table", 1, Integer::sum);
    }

    /** False if stock Hive fails: then there is no yardstick. */
    private boolean compare() throws Exception {
        if (draw.format.needsHive4() && Sandbox.isHive3()) {
            return false;
        }
        Load stock;
        try {
            stock = load("off");
        } catch (SQLException e) {
            System.out.println("         no yardstick: " + Seeds.brief(e));
            return false;
        }
        Load load;
        try {
            load = load("apply");
        } catch (SQLException e) {
            throw new AssertionError("check of the load: it fails: " + Seeds.brief(e), e);
        }
        List<String> moves = moves(load.run.decision());
        System.out.println("         " + draw.format + ": " + moves + ", " + stock.files.size() + " -> "
            + load.files.size() + " files" + (load.held > 0 ? ", " + (stock.held >> 20) + " -> "
            + (load.held >> 20) + " MB" : ""));
        check(!load.run.decision().path("outcome").asText().equals("error"), "the decision",
            load.run.decision().toString());
        checkRows(stock, load);
        check(stock.merged() || !load.merged(), "merge jobs", "one ran, and none in stock Hive");
        checkFiles(stock, load);
        check(load.held <= Math.max(stock.held, (long) RandomStorageDraw.HEAP_MB << 20), "memory",
            "a task held " + (load.held >> 20) + " MB, and in stock Hive " + (stock.held >> 20));
        check(draw.unlisted == null || moves.isEmpty(), "what is not listed",
            moves + " with " + draw.unlisted);
        if (draw.is(Subject.MADE_TRANSACTIONAL)) {
            checkLater(stock, load);
        }
        moves.forEach(move -> tally.merge(move, 1, Integer::sum));
        tally.merge(draw.subject + (moves.isEmpty() ? ", unchanged" : ", changed"), 1, Integer::sum);
        return true;
    }

    /** Each draw has a session of its own, as a format's settings cannot be taken back. */
    private void runCase(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Seeds.draw(seed, () -> {
            draw = new RandomStorageDraw(seed, random);
            disconnect();
            connect();
            hive.sql("set ballast.mode=off;" + draw.settings);
            source = create(draw.writeSource(Files.createTempDirectory(sandbox.home(), "source")));
            return compare();
        }, () -> draw);
    }

    private void checkCoverage() {
        System.out.println("         " + Seeds.CASES + " cases: " + tally);
        List<String> wanted = new ArrayList<>(List.of("lanes", "route", "sort", "batch", "skip-merge",
            "changed as a transactional table"));
        // A compaction may rightly be left alone every time.
        Stream.of(Subject.values()).filter(subject -> subject != Subject.COMPACTION)
            .forEach(subject -> wanted.add(subject + ", changed"));
        assertTrue(tally.keySet().containsAll(wanted), tally::toString);
    }

    @TestFactory
    Stream<DynamicTest> offAndOnGiveOneTable() {
        return Seeds.tests(Subject::of, this::runCase, "each move was made, and each subject changed",
            this::checkCoverage);
    }
}
