package ballast.bench;

import ballast.sandbox.MiniCluster;
import ballast.sandbox.Sandbox;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Where the server, or the tasks on YARN, spend an insert, in Java and in C, by async-profiler. */
final class Profile {
    private static final String OTHER = "other";
    private static final String TASK_OPTIONS = "hive.tez.java.opts";
    private static final String START = "start,event=itimer,interval=4ms";
    private static final double SAMPLE_SECONDS = 0.004;
    /** Kinds of work, with their frames. A sample counts for the innermost frame that matches one. */
    private static final List<Map.Entry<String, Pattern>> KINDS = List.of(
        kind("loading classes", "ClassLoader\\.loadClass|URLClassPath|^(Verifier|ClassFileParser)::"),
        kind("starting the container", "TezChild\\.main"),
        kind("starting and ending each task", "TaskRunner2Callable|TezProcessor"),
        kind("Hive's reader, filters and expressions", "/MapRecordSource"),
        kind("Hive's windows and joins", "PTFOperator|JoinOperator|VectorMapJoin"),
        kind("Hive's and Tez's shuffle",
            "tez/runtime/library|ReduceSink|ReduceRecordSource|KVOutputCollector"),
        kind("blocks, lanes and routing",
            "^ballast/task/(blocks/|routing/(Partitioner|Journal)|lanes/(\\w*Gate|Lanes\\.))"),
        kind("column statistics", "GroupByOperator|^ballast/task/statistics/"),
        kind("handing rows to the writer",
            "FileSinkOperator|^ballast/task/writers/(\\w*Batches|BatchOperator)"),
        kind("ORC's or Parquet's encoder", "orc/impl/(writer/|WriterImpl|PhysicalFsWriter)"
            + "|parquet/(column/(impl/ColumnWrite|values/\\w+/\\w*Writer)|hadoop/\\w*Write)"),
        kind("its compression", "Deflater|SnappyCompressor|ZstdOutput|ZlibCodec\\.compress"),
        kind("compiling the statement, and the hooks", "ql/Compiler|ql/Driver\\.compile|^ballast/bridge"),
        kind("loading and the metastore", "MoveTask|StatsTask|ql/stats/|metadata/Hive[.$]|/HMSHandler"),
        kind("the JVM's compiler and collector", "^(CompileBroker|VMThread|GangWorker|WorkerThread"
            + "|ConcurrentGCThread)::"));

    private final Path out;
    private final Path agent;
    /** Samples, by workload and kind. */
    private final Map<String, Map<String, Long>> all = new LinkedHashMap<>();

    /** The stacks of each workload are left in {@code out}, in the form that flame graphs are made from. */
    Profile(Path out) throws IOException {
        this.out = out.toAbsolutePath();
        agent = Files.createTempFile("libasyncProfiler", ".so");
        agent.toFile().deleteOnExit();
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(new Tool("profiler").classpath()))) {
            Files.copy(jar.getPath("linux-x64/libasyncProfiler.so"), agent,
                StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private static Map.Entry<String, Pattern> kind(String name, String frames) {
        return Map.entry(name, Pattern.compile(frames));
    }

    private static String kindOf(String stack) {
        List<String> frames = Arrays.asList(stack.split(";"));
        Collections.reverse(frames);
        return frames.stream().flatMap(frame -> KINDS.stream()
            .filter(kind -> kind.getValue().matcher(frame).find())).map(Map.Entry::getKey).findFirst()
            .orElse(OTHER);
    }

    /** Profiles the sandbox during one insert, after another that warms it up. */
    void record(Track track, Sandbox server) throws Exception {
        Plan plan = track.plans.ballast("", Map.of());
        track.runUnverified(plan);
        track.reset();
        tell(server, START);
        track.runUnverified(plan);
        tell(server, "stop,collapsed,file=" + stacks(track));
        count(track);
    }

    /** Each container is sampled from its start. It writes a file every second, since YARN kills it. */
    void record(Track track, MiniCluster cluster) throws Exception {
        Path folder = Files.createTempDirectory("stacks");
        cluster.awaitNoTasks();
        track.runUnverified(track.plans.ballast("", Map.of(TASK_OPTIONS, "${hiveconf:" + TASK_OPTIONS
            + "} -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -agentpath:" + agent + "=" + START
            + ",loop=1s,file=" + folder + "/%p-%n.collapsed")));
        cluster.awaitNoTasks();
        try (OutputStream joined = Files.newOutputStream(stacks(track))) {
            for (File part : folder.toFile().listFiles()) {
                Files.copy(part.toPath(), joined);
            }
        }
        FileUtils.deleteQuietly(folder.toFile()); // a container that is ending may add a file
        count(track);
    }

    private Path stacks(Track track) {
        return out.resolve(track.plans.workload() + ".collapsed");
    }

    private void count(Track track) throws Exception {
        String name = track.plans.workload().toString();
        Path stacks = stacks(track);
        Bench.say("profiled %s", name);
        track.reset();
        all.put(name, Files.readAllLines(stacks).stream().collect(Collectors.groupingBy(Profile::kindOf,
            Collectors.summingLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1))))));
    }

    /** Sends the profiler a command. jcmd would not do: it cannot load an agent into Hive 3's JDK 8. */
    private void tell(Sandbox sandbox, String command) throws Exception {
        VirtualMachine server = VirtualMachine.attach("" + sandbox.pid());
        try {
            server.loadAgentPath(agent.toString(), command);
        } catch (AgentLoadException e) {
            if (!"0".equals(e.getMessage())) { // JDK 8 reports success with this message
                throw e;
            }
        } finally {
            server.detach();
        }
    }

    Map<String, Map<String, Long>> print() {
        System.out.printf("%n### Share of the samples%n%n| | %s |%n|%s%n", String.join(" | ", all.keySet()),
            " --- |".repeat(all.size() + 1));
        for (String kind : Stream.concat(KINDS.stream().map(Map.Entry::getKey), Stream.of(OTHER)).toList()) {
            System.out.println(all.values().stream().map(samples -> String.format("%.0f%%",
                100.0 * samples.getOrDefault(kind, 0L) / samples.values().stream().mapToLong(n -> n).sum()))
                .collect(Collectors.joining(" | ", "| " + kind + " | ", " |")));
        }
        System.out.println(all.values().stream().map(samples -> String.format("%.1f",
            SAMPLE_SECONDS * samples.values().stream().mapToLong(n -> n).sum()))
            .collect(Collectors.joining(" | ", "| seconds of CPU | ", " |")));
        return all;
    }
}
