package ballast.bench;

import ballast.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Where the server's Java code spends an insert, by the JDK's Flight Recorder. */
final class Profile {
    private static final String PARTITIONER = "the partitioner";
    private static final String OTHER = "other";
    private static final String MAPPER = "org.apache.hadoop.hive.ql.exec.tez.MapRecordProcessor";
    /** A sample counts for its innermost frame that is listed. */
    private static final List<Map.Entry<String, Pattern>> KINDS = List.of(
        kind("reading", "\\.MapRecordSource"),
        kind(PARTITIONER, "^ballast\\.task\\.(Partitioner|Rout|Journal)"),
        kind("the gate", "^ballast\\.task\\.(\\w*Gate|Lanes)$"),
        kind("windows and joins", "PTFOperator|JoinOperator|VectorMapJoin"),
        kind("the shuffle",
            "tez\\.runtime\\.library|ReduceSink|ReduceRecordSource|KVOutputCollector|\\.task\\.blocks\\."),
        kind("column statistics", "GroupByOperator|\\.task\\.statistics\\."),
        kind("writing files", "FileSinkOperator|^ballast\\.task\\.(\\w*Batches|BatchOperator)"),
        kind("loading and the metastore", "MoveTask|StatsTask|ql\\.stats\\.|metadata\\.Hive$|\\.HMSHandler"));

    private final Sandbox sandbox;
    private final Sheet sheet;
    /** Samples, by workload and kind. */
    private final Map<String, Map<String, Long>> all = new LinkedHashMap<>();

    Profile(Sandbox sandbox, Sheet sheet) {
        this.sandbox = sandbox;
        this.sheet = sheet;
    }

    private static Map.Entry<String, Pattern> kind(String name, String classes) {
        return Map.entry(name, Pattern.compile(classes));
    }

    private static List<String> frames(RecordedEvent event) {
        return event.getStackTrace() == null ? List.of() : event.getStackTrace().getFrames().stream()
            .map(frame -> frame.getMethod().getType().getName()).toList();
    }

    private static String kindOf(RecordedEvent event) {
        return frames(event).stream().flatMap(frame -> KINDS.stream()
            .filter(kind -> kind.getValue().matcher(frame).find())).map(Map.Entry::getKey).findFirst()
            .orElse(OTHER);
    }

    /** Starting the recorder makes the JVM compile much again, so the first run of all is not counted. */
    void record(Track track) throws Exception {
        String name = track.plans.workload().toString();
        Bench.say("profiling %s", name);
        Plan plan = track.plans.ballast("", Map.of());
        if (all.isEmpty()) {
            sandbox.jcmd("JFR.configure stackdepth=256");
            sandbox.jcmd("JFR.start name=bench settings=none +jdk.ExecutionSample#enabled=true "
                + "+jdk.ExecutionSample#period=2ms +jdk.ObjectAllocationInNewTLAB#enabled=true "
                + "+jdk.ObjectAllocationInNewTLAB#stackTrace=true");
            track.run(plan);
        }
        Lap lap = track.run(plan);
        List<RecordedEvent> events = dump(lap.start(), lap.start().plusMillis(lap.run().millis()));
        Map<Boolean, List<RecordedEvent>> bySort = events.stream()
            .collect(Collectors.partitioningBy(event -> event.hasField("allocationSize")));
        all.put(name, bySort.get(false).stream()
            .collect(Collectors.groupingBy(Profile::kindOf, Collectors.counting())));
        long[] time = inMappers(bySort.get(false));
        long[] allocations = inMappers(bySort.get(true));
        if (time[0] == 0) { // it was not routed
            return;
        }
        sheet.check(name + ": the partitioner, at most 3% of the mappers' CPU, allocating nothing",
            time[0] <= 0.03 * time[1] && allocations[0] == 0 && allocations[1] > 0,
            "%.1f%% of %,d samples; %d of %,d sampled allocations", 100.0 * time[0] / time[1], time[1],
            allocations[0], allocations[1]);
    }

    /** The partitioner's events, and all. */
    private static long[] inMappers(List<RecordedEvent> events) {
        List<String> kinds = events.stream().filter(event -> frames(event).contains(MAPPER))
            .map(Profile::kindOf).toList();
        return new long[] {kinds.stream().filter(PARTITIONER::equals).count(), kinds.size()};
    }

    private List<RecordedEvent> dump(Instant from, Instant to) throws IOException, InterruptedException {
        Path file = sandbox.home().resolve("log/" + all.size() + ".jfr");
        sandbox.jcmd("JFR.dump name=bench filename=" + file);
        return RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getStartTime().isAfter(from) && event.getStartTime().isBefore(to))
            .toList();
    }

    Map<String, Map<String, Long>> print() {
        System.out.printf("%n### Share of the samples%n%n| | %s |%n|%s%n", String.join(" | ", all.keySet()),
            " --- |".repeat(all.size() + 1));
        for (String kind : Stream.concat(KINDS.stream().map(Map.Entry::getKey), Stream.of(OTHER)).toList()) {
            System.out.println(all.values().stream().map(samples -> String.format("%.1f%%",
                100.0 * samples.getOrDefault(kind, 0L) / samples.values().stream().mapToLong(n -> n).sum()))
                .collect(Collectors.joining(" | ", "| " + kind + " | ", " |")));
        }
        return all;
    }
}
