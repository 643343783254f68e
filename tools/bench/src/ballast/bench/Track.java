package ballast.bench;

import ballast.sandbox.ObjectStore;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One workload's tables on one server. Runs a plan into an empty target, and verifies what it wrote. */
final class Track {
    private static final long HEAP = 4L << 30;
    private static final int SLOTS = 2;
    private static final long ORC_BUFFER = 256 << 10;
    /** For many columns, ORC shrinks its buffers to this twentieth of a stripe, divided by the columns. */
    private static final long ORC_BUFFERS_OF_A_FILE = (64 << 20) / 20;

    final Plan.Maker plans;
    final int rows;

    private final Sandbox sandbox;
    private final Session hive;
    private final Workload workload;
    private final String selected;
    /** What each plan wrote. Ballast's tables are read back after every run, and the others only once. */
    private final Map<Plan, Contents> verified = new HashMap<>();
    private Contents first;
    private Runnable pause = () -> { };

    /** {@code sandbox} is null with --url or --yarn. */
    Track(Sandbox sandbox, Session hive, Workload workload, String name, int rows) throws SQLException {
        this(sandbox, hive, workload, name, rows, null);
    }

    /** {@code source} names a source that another track has made; null makes one. */
    Track(Sandbox sandbox, Session hive, Workload workload, String name, int rows, String source)
        throws SQLException {
        this.sandbox = sandbox;
        this.hive = hive;
        this.workload = workload;
        this.rows = rows / workload.source.thinning();
        String prefix = name.replace('-', '_');
        plans = new Plan.Maker(workload, source == null ? prefix + "_source" : source, prefix + "_target",
            hive.sql("select version()").get(0).startsWith("3."));
        if (source == null) {
            workload.createSource(hive, plans.source(), rows, true);
        }
        workload.createTarget(hive, plans.table(), plans.source());
        workload.createFlatTarget(hive, plans.flatTable());
        selected = sum("(" + workload.query(plans.source()) + ") q");
    }

    void beforeEachRun(Runnable step) {
        pause = step;
    }

    private String sum(String from) throws SQLException {
        return hive.sql("select count(*), sum(murmur_hash(" + workload.columnNames() + ")) from " + from)
            .get(0);
    }

    /**
     * Whether the sandbox's heap is too small for tasks that each keep a file open for every partition. Such
     * tasks would stall the server, which shares that heap, long before they fail. An ORC column has at least
     * two streams, and each takes a whole buffer. False until a plan has run.
     */
    boolean overflowsUnsorted() {
        if (sandbox == null || !hasRun() || workload.target.format() == Format.PARQUET) {
            return false;
        }
        long columns = workload.target.columns().all().size();
        long buffer = Math.min(ORC_BUFFER, ORC_BUFFERS_OF_A_FILE / columns);
        return SLOTS * first.partitions() * columns * 2 * buffer > HEAP;
    }

    boolean hasRun() {
        return first != null;
    }

    static void requireBallast(Run run) {
        if (!new Clock(run.log()).sawBallast()) {
            throw new Refusal("Ballast did not answer. Is it installed and enabled on this server, and is "
                + "operation logging on?");
        }
    }

    Lap run(Plan plan, Spark spark) throws SQLException, IOException {
        return spark.run(plan, plans, hive, Long.parseLong(selected.split("\t")[0]));
    }

    Lap run(Plan plan) throws SQLException, IOException {
        pause.run();
        double[] cpu = {0};
        long stored = ObjectStore.WANTED ? ObjectStore.shared().bytesWritten() : 0;
        Run run = hive.with(plan.settings(), () -> {
            double before = serverCpu();
            Run done = hive.run(plan.statement());
            cpu[0] = sandbox == null ? new Clock(done.log()).taskCpu() : serverCpu() - before;
            return done;
        });
        if (plan.kind() == Plan.Kind.BALLAST) {
            requireBallast(run);
        }
        if (plan.kind() == Plan.Kind.FLOOR) {
            return finishFloor(run, cpu[0]);
        }
        if (plan.kind() == Plan.Kind.BALLAST || !verified.containsKey(plan)) {
            verified.put(plan, verify(plan));
        }
        long bytes = size(plans.table(), "totalFileSize:");
        if (ObjectStore.WANTED) {
            Bench.say("%s: the store wrote %.2f times the table's bytes", plan.name(),
                (ObjectStore.shared().bytesWritten() - stored) / (double) bytes);
        }
        reset();
        return new Lap(run, cpu[0], verified.get(plan).files(), bytes);
    }

    /** The caller must {@link #reset} the target. */
    void runUnverified(Plan plan) throws SQLException, IOException {
        requireBallast(hive.with(plan.settings(), () -> hive.run(plan.statement())));
    }

    private Lap finishFloor(Run run, double cpu) throws SQLException {
        String table = plans.flatTable();
        if (!selected.equals(sum(table))) {
            throw new Refusal(workload + ", " + Plan.FLOOR + ": THE TABLE IS WRONG");
        }
        Lap lap = new Lap(run, cpu, size(table, "totalNumberFiles:"), size(table, "totalFileSize:"));
        hive.sql("drop table " + table);
        workload.createFlatTarget(hive, table);
        return lap;
    }

    private long size(String table, String field) throws SQLException {
        return hive.sql("show table extended like '" + table + "'").stream()
            .filter(line -> line.startsWith(field))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }

    void reset() throws SQLException {
        workload.resetTarget(hive, plans.table(), plans.source());
    }

    /**
     * Checks that the table has the rows of the SELECT, and that each partition and bucket has the rows that
     * the first plan wrote there.
     */
    private Contents verify(Plan plan) throws SQLException {
        Contents written = Contents.of(hive, plans.table(), workload.written(), workload.buckets() > 0);
        first = first == null ? written : first;
        if (!selected.equals(written.rows() + "\t" + written.checksum())
            || !written.cells().equals(first.cells())) {
            throw new Refusal(workload + ", " + plan.name() + ": THE TABLE IS WRONG");
        }
        return written;
    }

    /** The values of the last partition key, once a plan has run. */
    List<String> keyValues() {
        return first.cells().stream().map(cell -> cell.replaceAll(".*=|[/ ][^=]*$", "")).distinct().toList();
    }

    /** Equal for two plans that Hive runs alike. */
    List<Object> shape(Plan plan) throws SQLException {
        return List.of(plan.settings().getOrDefault(Plan.REDUCERS, ""),
            hive.with(plan.settings(), () -> hive.plan(plan.statement())));
    }

    /** The moves that Ballast would make for this plan, by EXPLAIN. */
    List<String> moves(Plan plan) throws SQLException, IOException {
        return hive.with(plan.settings(), () -> hive.run("explain " + plan.statement())).decisions().stream()
            .flatMap(decision -> Race.names(decision.get("moves")).stream()).toList();
    }

    void drop() throws SQLException {
        hive.sql("drop table " + plans.table() + "; drop table " + plans.flatTable() + "; drop table "
            + plans.source());
    }

    private double serverCpu() {
        return sandbox == null ? 0 : cpuSeconds(sandbox.pid());
    }

    static double cpuSeconds(long pid) {
        return ProcessHandle.of(pid).flatMap(process -> process.info().totalCpuDuration()).orElseThrow()
            .toMillis() / 1e3;
    }
}
