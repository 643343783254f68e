package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.AttemptWatcher;
import ballast.server.Die;
import ballast.server.FaultyFileSystem;
import ballast.server.Stamp;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Seeded cases of each {@link RandomKind}, loaded into two tables alike with Ballast off and on. */
@Tag("random")
class RandomTest extends OwnServerCase {
    private static final int ATTEMPTS = 4;
    private static final String REWRITTEN = "rewritten";
    private static final String RAN_TWICE = "feeders ran twice";

    /** What really happened, in cases that have a yardstick. */
    private final Map<String, Integer> tally = new LinkedHashMap<>();
    /** What Ballast decided in the case under way. */
    private final List<JsonNode> decisions = new ArrayList<>();
    private RandomSources sources;
    private RandomDraw latest;
    private int redrawn;

    /** A writer that waits for its feeders to run again holds a slot, as do they for theirs. */
    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("tez.runtime.io.sort.mb", "8",
            "fs.file.impl", FaultyFileSystem.class.getName(),
            "tez.test.recovery-service-class", AttemptWatcher.class.getName(),
            "tez.am.inline.task.execution.max-tasks", "8",
            "tez.am.task.max.failed.attempts", "" + ATTEMPTS)).start(Sandbox.QUICK);
    }

    private void prepare() throws Exception {
        Session plain = sandbox.connect();
        plain.sql("set ballast.mode=off; set hive.exec.dynamic.partition.mode=nonstrict");
        sources = new RandomSources(plain, sandbox.home());
        // A file is one split, so that turning it round changes a mapper's order and not its rows.
        hive.sql("set mapreduce.input.fileinputformat.split.minsize=256000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=256000000;"
            + "set tez.am.task.max.failed.attempts=4;"
            + "create temporary function stamp as '" + Stamp.class.getName() + "';"
            + "create temporary function die as '" + Die.class.getName() + "';"
            + "create temporary macro stamped(v string, id int) concat(v, stamp(id));"
            + "create temporary macro thrown(id int) die(id)");
        if (!Sandbox.isHive3()) {
            hive.sql("set hive.concatenate.external.table=true");
        }
        Stream.concat(Stream.of(REWRITTEN, RAN_TWICE, "lanes", "batch"), Stream.of(RandomLater.Step.values()))
            .forEach(what -> tally.put(what.toString(), 0));
    }

    private void count(Object what) {
        tally.merge(what.toString(), 1, Integer::sum);
    }

    private Path logFile(String name) {
        return sandbox.home().resolve("log/" + name);
    }

    /** Runs an insert under the fault, and then puts its source back in order. */
    private Run runTwice(RandomDraw draw, String insert) throws Exception {
        Map<Path, byte[]> files = new LinkedHashMap<>();
        for (Path file : draw.reversed ? draw.source.files() : List.<Path>of()) {
            files.put(file, Files.readAllBytes(file));
        }
        Files.deleteIfExists(logFile("ran-twice"));
        Files.write(logFile("rerun"), files.keySet().stream().map(Path::toString).toList());
        try {
            Run run = hive.run(insert);
            if (Files.exists(logFile("rerun"))) {
                throw new IllegalStateException("the fault did not strike");
            }
            return run;
        } finally {
            Files.deleteIfExists(logFile("rerun"));
            for (Map.Entry<Path, byte[]> file : files.entrySet()) {
                Files.write(file.getKey(), file.getValue());
            }
        }
    }

    private RandomTable load(RandomDraw draw, String table, String mode) throws Exception {
        hive.sql("set ballast.mode=" + mode);
        try {
            for (String insert : draw.inserts) {
                String sql = insert.replace("$t", table);
                decisions.addAll((draw.rerun ? runTwice(draw, sql) : hive.run(sql)).decisions());
            }
        } finally {
            hive.sql("set ballast.mode=off");
        }
        return new RandomTable(sandbox, hive, table, draw);
    }

    /** False if stock Hive fails, or gets the rows wrong: then there is no yardstick. */
    private boolean compare(RandomDraw draw) throws Exception {
        decisions.clear();
        hive.sql("set ballast.mode=off;" + draw.settings);
        String stockName;
        RandomTable stock;
        try {
            stockName = create(draw.ddl);
            stock = load(draw, stockName, "off");
            stock.checkAlone();
        } catch (SQLException | AssertionError e) {
            System.out.println("         no yardstick: " + Seeds.brief(e));
            return false;
        }
        RandomTable.check(decisions.isEmpty(), "the mode", "Ballast decides while it is off");
        String name = create(draw.ddl);
        RandomTable table;
        try {
            table = load(draw, name, "apply");
        } catch (SQLException e) {
            if (draw.rerun && Seeds.neverFetched(e, ATTEMPTS)) {
                return false;
            }
            throw new AssertionError("check of the load: it fails: " + Seeds.brief(e), e);
        }
        RandomTable.check(decisions.size() >= draw.inserts.size() && !decided("error"), "decisions",
            decisions.toString());
        if (decided("applied") && !outcomes().stream().allMatch("applied same-files"::equals)) {
            count(REWRITTEN);
        }
        decisions.stream().flatMap(decision -> moves(decision).stream()).distinct().forEach(this::count);
        decisions.stream().filter(decision -> decision.has("reshaped"))
            .map(decision -> "reshaped " + decision.get("reshaped").asText()).distinct().forEach(this::count);
        if (draw.rerun && Files.exists(logFile("ran-twice"))) {
            count(RAN_TWICE);
        }
        table.checkAgainst(stock);
        if (draw.kind.subject().later) {
            new RandomLater(sandbox, hive, draw).compare(stockName, name, this::count);
        }
        return true;
    }

    private boolean decided(String outcome) {
        return decisions.stream().anyMatch(decision -> decision.path("outcome").asText().equals(outcome));
    }

    private List<String> outcomes() {
        return decisions.stream().map(decision -> (decision.path("outcome").asText() + " "
            + decision.path("cause").asText() + " " + decision.path("reshaped").asText()).strip()).toList();
    }

    private void runCase(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        redrawn += Seeds.draw(seed, () -> {
            latest = new RandomDraw(RandomKind.of(seed), random, sources);
            return compare(latest);
        }, () -> "Ballast: " + outcomes() + ". Statements: " + latest);
    }

    private void checkCoverage() {
        System.out.println("         " + Seeds.CASES + " cases, after " + redrawn + " with no yardstick: "
            + tally);
        assertFalse(tally.containsValue(0), tally::toString);
        assertTrue(3 * tally.get(REWRITTEN) >= Seeds.CASES, tally::toString);
    }

    @TestFactory
    Stream<DynamicTest> offAndOnGiveOneTable() throws Exception {
        prepare();
        return Seeds.tests(RandomKind::of, this::runCase,
            "a third were rewritten, and each fault and later statement ran", this::checkCoverage);
    }
}
