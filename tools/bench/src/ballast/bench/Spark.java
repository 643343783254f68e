package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/**
 * Spark in local mode, in a process of its own, as a peer. It reads the files of Hive's source, and writes a
 * table of its own with the target's layout. Its catalogue is in memory, and it gathers no statistics.
 */
final class Spark implements AutoCloseable {
    static final String NAME = "Spark";
    /** The workloads on which Spark runs in every round. On the others it is timed once. */
    static final List<String> REPEATED = List.of("triples", "days", "narrow-hot", "buckets", "nulls");

    private static final String TABLE = "target";
    /** The threads, the heap and the file system are the sandbox's, and the codecs are Hive's defaults. */
    private static final List<String> OPTIONS = List.of("-Xms4g", "-Xmx4g", "-XX:+UseParallelGC",
        "-XX:+UseTransparentHugePages", "-XX:+AlwaysPreTouch", "-Duser.timezone=UTC",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
        "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED", "-Dspark.master=local[2]",
        "-Dspark.app.name=bench", "-Dspark.ui.enabled=false", "-Dspark.driver.host=127.0.0.1",
        "-Dspark.driver.bindAddress=127.0.0.1", "-Dspark.sql.shuffle.partitions=2",
        "-Dspark.sql.orc.compression.codec=zlib", "-Dspark.sql.parquet.compression.codec=uncompressed",
        "-Dspark.hadoop.fs.file.impl=ballast.server.ForklessFileSystem");

    private final Path home;
    private final Process process;
    private final BufferedWriter statements;
    private final BufferedReader answers;
    private final Set<String> sources = new HashSet<>();
    private final Set<Plan> warm = new HashSet<>();

    /** It keeps its files in {@code home}. */
    Spark(Path home) throws IOException {
        this.home = Files.createDirectories(home);
        List<String> command = new ArrayList<>(new Tool("spark").command("Serve.java"));
        command.addAll(1, List.of("-Djava.io.tmpdir=" + home, "-Dspark.sql.warehouse.dir=" + home));
        command.addAll(1, OPTIONS);
        command.addAll(1, Sandbox.OPENS);
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile())
            .redirectError(home.resolve("spark.log").toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process = builder.start();
        statements = process.outputWriter();
        answers = process.inputReader();
        sql("select 1");
    }

    /** Why it cannot write the workload's table, or null. */
    static String obstacle(Workload workload) {
        return workload.target.format() == Format.ACID ? "Spark cannot write a full ACID table" : null;
    }

    /**
     * Spark's insert. Without the hint, each task would write a file for each bucket. With it, each bucket
     * gets one file, as in Hive.
     */
    static Plan plan(Plan.Maker plans) {
        Target target = plans.workload().target;
        String hint = target.buckets() == 0 ? ""
            : "/*+ repartition(" + target.buckets() + ", " + target.sortedBy() + ") */ ";
        return new Plan(NAME, Plan.Kind.SPARK, Map.of(), "insert overwrite table " + TABLE
            + " partition (" + target.spec() + ") select " + hint + "* from ("
            + plans.workload().query(plans.source()) + ") q");
    }

    /**
     * Runs the plan, and checks that it wrote {@code rows}. The first call runs it twice, to warm Spark up.
     */
    Lap run(Plan plan, Plan.Maker plans, Session hive, long rows) throws SQLException, IOException {
        if (warm.add(plan)) {
            Source source = plans.workload().source;
            declare(hive, plans.source(), source.format(), source.columns(), source.keys());
            if (!source.shops().all().isEmpty()) {
                declare(hive, plans.source() + "_shops", Format.ORC, source.shops(), Columns.NONE);
            }
            run(plan, plans, hive, rows);
        }
        Target target = plans.workload().target;
        sql(create(TABLE, target.format(), target.columns(), target.keys()) + target.bucketing());
        double cpu = Track.cpuSeconds(process.pid());
        long nanos = System.nanoTime();
        sql(plan.statement());
        Run run = new Run(null, (System.nanoTime() - nanos) / 1_000_000, -1, List.of(), List.of(), List.of());
        cpu = Track.cpuSeconds(process.pid()) - cpu;
        if (!sql("select count(*) from " + TABLE).equals("" + rows)) {
            throw new Refusal(plans.workload() + ", " + NAME + ": THE TABLE IS WRONG");
        }
        long[] sizes = FileUtils.listFiles(home.resolve(TABLE).toFile(), null, true).stream()
            .filter(file -> file.getName().startsWith("part-")).mapToLong(File::length).toArray();
        sql("drop table " + TABLE);
        return new Lap(run, cpu, sizes.length, Arrays.stream(sizes).sum());
    }

    /** Gives Spark a table over the files of Hive's. */
    private void declare(Session hive, String table, Format format, Columns columns, Columns keys)
        throws SQLException, IOException {
        if (!sources.add(table)) {
            return;
        }
        String folder = hive.sql("show table extended like '" + table + "'").stream()
            .filter(line -> line.startsWith("location:")).findFirst().orElseThrow().split(":", 2)[1];
        sql(create(table, format, columns, keys) + " location '" + folder + "'");
        if (!keys.all().isEmpty()) {
            sql("repair table " + table);
        }
    }

    private static String create(String table, Format format, Columns columns, Columns keys) {
        return "create table " + table + " (" + columns.declared() + ") using "
            + (format == Format.TEXT ? "csv options (sep '\\t', quote '', nullValue '\\\\N')"
            : format.name().toLowerCase(Locale.ROOT)) + keys.partitioning();
    }

    private String sql(String statement) throws IOException {
        statements.write(statement + "\n");
        statements.flush();
        String answer = answers.readLine();
        if (answer == null || !answer.startsWith("ok ")) {
            throw new Refusal(NAME + " " + (answer != null ? answer
                : "ended:\n" + Files.readString(home.resolve("spark.log"))));
        }
        return answer.substring("ok ".length());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
