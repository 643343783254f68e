package ballast.bench;

import ballast.sandbox.MetastoreTap;
import ballast.sandbox.MiniCluster;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code ./dev bench}: times Ballast against the other ways to write a table. docs/benchmark.md has the
 * method.
 */
public final class Bench {
    static final List<String> PARTS = Stream.concat(Arrays.stream(Workload.values()).map(Workload::toString),
        Stream.of("profile", "waits", FirstInsert.PART, SurveyTime.PART)).toList();

    private static final long START = System.nanoTime();
    /** The plans that warm the server up. Together they run the code that the other plans need. */
    private static final Pattern WARMING =
        Pattern.compile(String.join("|", Plan.STOCK, Plan.BALLAST, Plan.MERGED));
    /**
     * Additions to hive-site.xml. Tez must not end a session that is idle for long. The multi-insert of 11
     * branches has more counters than the default limit allows; Ballast's own plans keep to any limit. The
     * grouping size is Tez's default, which a session can restore only if the site names it.
     */
    private static final Map<String, String> SITE = Map.of("tez.session.am.dag.submit.timeout.secs", "100000",
        "tez.counters.max", "2000", "mapreduce.job.counters.max", "2000",
        "tez.grouping.max-size", "" + (1 << 30));

    private final Choices choices;
    /** Null with --url or --yarn. */
    private final Sandbox sandbox;
    /** Null without --yarn. */
    private final MiniCluster cluster;
    private final Session hive;
    private final Map<Workload, Track> tracks = new LinkedHashMap<>();
    private final Map<String, Race> races = new LinkedHashMap<>();
    private final Sheet sheet = new Sheet();
    private final ObjectNode json = Report.JSON.createObjectNode().put("version", 2);

    private Bench(Choices choices, Sandbox sandbox, MiniCluster cluster, Session hive) {
        this.choices = choices;
        this.sandbox = sandbox;
        this.cluster = cluster;
        this.hive = hive;
    }

    static void say(String format, Object... values) {
        long seconds = (System.nanoTime() - START) / 1_000_000_000;
        System.err.printf("dev: %d:%02d %s%n", seconds / 60, seconds % 60, String.format(format, values));
    }

    public static void main(String[] args) throws Exception {
        try {
            run(Choices.parse(args));
            System.exit(0);
        } catch (Refusal | SQLException | IOException e) {
            System.err.println("dev: " + (e instanceof IOException ? e : e.getMessage()));
            System.exit(1);
        }
    }

    static void run(Choices choices) throws Exception {
        Files.createDirectories(choices.out());
        if (choices.yarn()) {
            onYarn(choices);
        } else if (choices.url() == null) {
            inSandbox(choices);
        } else {
            elsewhere(choices, choices.url(), null);
        }
    }

    private static void onYarn(Choices choices) throws Exception {
        say("starting HDFS, YARN and Hive %s", Sandbox.HIVE_VERSION);
        try (MiniCluster cluster = new MiniCluster(3072);
            Sandbox sandbox = new Sandbox(Plan.and(SITE, cluster.site(""))).start()) {
            elsewhere(choices, sandbox.url(), cluster);
        }
    }

    private static void inSandbox(Choices choices) throws Exception {
        say("starting Hive %s", Sandbox.HIVE_VERSION);
        boolean nights = choices.suite().equals("nights");
        Map<String, String> site = !nights ? SITE
            : Plan.and(SITE, Map.of("fs.file.impl", "ballast.server.BadLanesFileSystem"));
        boolean loads = choices.suite().equals("load");
        try (Sandbox sandbox = new Sandbox(site);
            MetastoreTap metastore = loads || choices.lag() > 0 ? new MetastoreTap(sandbox) : null;
            Session hive = sandbox.start("-Xms4g", "-XX:+AlwaysPreTouch", "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+DebugNonSafepoints").connect()) {
            if (metastore != null) {
                metastore.delay(choices.lag());
            }
            if (nights) {
                new Nights(choices, sandbox, hive).measure();
            } else if (loads) {
                new Loads(choices, metastore, hive).measure();
            } else if (choices.suite().equals("etl")) {
                new Etl(choices, sandbox, hive).measure();
            } else if (choices.suite().equals("account")) {
                new Account(choices, sandbox, hive).measure();
            } else if (choices.suite().equals("unchanged")) {
                new Unchanged(choices, sandbox, hive).measure();
            } else {
                new Bench(choices, sandbox, null, hive).measure();
            }
        }
    }

    /** Measures the server at {@code url} in a new database, and then drops that database. */
    private static void elsewhere(Choices choices, String url, MiniCluster cluster) throws Exception {
        String database = "ballast_bench_" + System.currentTimeMillis();
        try (Session hive = Session.connect(url)) {
            hive.sql("create database " + database + "; use " + database);
            say("working in the new database %s", database);
            try {
                new Bench(choices, null, cluster, hive).measure();
            } finally {
                hive.sql("drop database " + database + " cascade");
            }
        }
    }

    private void measure() throws Exception {
        hive.sql(choices.setup());
        json.put("hive", hive.sql("select version()").get(0).split(" ")[0]).put("rounds", choices.rounds())
            .put("setup", choices.setup());
        Track.requireBallast(hive.run("select 1"));
        if (choices.rounds() > 1 && cluster == null) {
            Track small = new Track(sandbox, hive, Workload.HOT, "warm", choices.rows() / 3);
            new Race("warming up", 1, small, WARMING).enterAll();
            small.drop();
        }
        try (Spark spark = choices.spark() ? new Spark(sandbox.home().resolve("spark")) : null) {
            for (Workload workload : Workload.values()) {
                if (choices.has(workload.toString())) {
                    race(workload, spark);
                }
            }
        }
        if (sandbox != null) {
            examine();
        }
        if (choices.has("profile") && (sandbox != null || cluster != null)) { // last, as it slows the server
            profile();
        }
        races.values().forEach(race -> new Comparison(race, sheet).note());
        System.out.printf("%n### Figures%n%n");
        sheet.print();
        save();
        say("wrote bench.json and bench.svg in %s", choices.out());
    }

    /** Runs the parts that need a sandbox, and so are left out with --url and --yarn. */
    private void examine() throws Exception {
        if (choices.has("waits")) {
            Waits.measure(choices.rounds(), sheet);
        }
        if (choices.has(FirstInsert.PART)) {
            FirstInsert.measure(choices, sheet);
        }
        if (choices.has(SurveyTime.PART)) {
            SurveyTime.measure(sandbox, hive, sheet);
        }
    }

    private void profile() throws Exception {
        Profile profile = new Profile(choices.out());
        for (Workload workload : tracks.isEmpty() ? List.of(Workload.TRIPLES, Workload.DAYS)
            : List.copyOf(tracks.keySet())) {
            if (cluster == null) {
                profile.record(track(workload), sandbox);
            } else {
                profile.record(track(workload), cluster);
            }
        }
        json.putPOJO("profile", profile.print());
    }

    private Track track(Workload workload) throws SQLException {
        if (!tracks.containsKey(workload)) {
            say("making %s", workload);
            String made = tracks.keySet().stream().filter(other -> other.source == workload.source)
                .map(other -> tracks.get(other).plans.source()).findFirst().orElse(null);
            tracks.put(workload, new Track(sandbox, hive, workload, "" + workload, choices.rows(), made));
            if (cluster != null) {
                tracks.get(workload).beforeEachRun(cluster::awaitNoTasks);
            }
        }
        return tracks.get(workload);
    }

    /** {@code spark} may be null. */
    private void race(Workload workload, Spark spark) throws SQLException, IOException {
        if (workload == Workload.TPCDS && choices.url() != null) {
            say("%s is left out: its source is a file on this machine", workload);
            return;
        }
        Race race = new Race(workload.toString(), choices.rounds(), track(workload), choices.plans());
        race.enterAll();
        if (cluster != null) {
            race.enterForHdfs();
        }
        if (spark != null) {
            race.enter(spark);
        }
        race.finish();
        races.put(race.name, race);
        Report.print(race);
        json.withArray("races").add(Report.json(race));
        save();
    }

    /** Called after each race too, so that a run which is stopped leaves its results so far. */
    private void save() throws IOException {
        Path out = choices.out();
        Report.JSON.writeValue(out.resolve("bench.json").toFile(), json.putPOJO("figures", sheet.rows()));
        Files.writeString(out.resolve("bench.svg"), new Plot(races).svg());
    }
}
