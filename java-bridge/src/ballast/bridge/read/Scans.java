package ballast.bridge.read;

import ballast.bridge.base.Crew;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;

/** What a statement's table scans read, after partition pruning. */
public final class Scans {
    /** Partitions with no recorded size are measured up to this many, and the rest inferred. */
    private static final int MAX_MEASURED = 32;
    private static final int THREADS = 8;

    private final HiveConf conf;
    private final Collection<ReadEntity> inputs;
    /** The size that the metastore has for each partition that is read, by table and name. */
    private final Map<String, Map<String, Long>> recorded = new HashMap<>();
    /** The branches of a union often read one folder. */
    private final Map<Path, Long> measured = new ConcurrentHashMap<>();

    public Scans(HiveConf conf, Collection<ReadEntity> inputs) {
        this.conf = conf;
        this.inputs = inputs;
        inputs.stream().map(ReadEntity::getPartition).filter(Objects::nonNull).forEach(partition ->
            recorded(partition.getTable()).put(partition.getName(), size(partition.getParameters())));
    }

    private Map<String, Long> recorded(Table table) {
        return recorded.computeIfAbsent(table.getFullyQualifiedName(), name -> new HashMap<>());
    }

    long recordedBytes(Table table) {
        return table.isPartitioned() ? recorded(table).values().stream().mapToLong(size -> size).sum()
            : size(table.getParameters());
    }

    /** Adds how a table is read. A direct input is one that the statement names, and not a view. */
    public void describe(ObjectNode json, Table table) {
        List<ReadEntity> own = inputs.stream().filter(input -> input.getType() == ReadEntity.Type.TABLE
            && input.getTable().getFullyQualifiedName().equals(table.getFullyQualifiedName()))
            .collect(Collectors.toList());
        json.put("recorded_bytes", recordedBytes(table)).put("partitions_read", recorded(table).size())
            .put("input", !own.isEmpty()).put("direct", own.stream().anyMatch(ReadEntity::isDirect));
    }

    void describe(ObjectNode json, TableScanOperator scan, MapWork work) throws IOException {
        json.put("bytes", measure(scan, work)).putPOJO("partitions", folders(scan, work).keySet());
    }

    private static long size(Map<String, String> parameters) {
        return Math.max(NumberUtils.toLong(parameters.get(StatsSetupConst.TOTAL_SIZE)), 0);
    }

    /** The folder of each partition by its name, or of the table by the name "". */
    private static Map<String, Path> folders(TableScanOperator scan, MapWork work) {
        Map<String, Path> folders = new LinkedHashMap<>();
        work.getPathToAliases().forEach((folder, aliases) -> {
            PartitionDesc partition = work.getPathToPartitionInfo().get(folder);
            Map<String, String> spec = partition == null ? null : partition.getPartSpec();
            if (aliases.stream().anyMatch(alias -> work.getAliasToWork().get(alias) == scan)) {
                folders.put(spec == null ? "" : FileUtils.makePartName(
                    new ArrayList<>(spec.keySet()), new ArrayList<>(spec.values())), folder);
            }
        });
        return folders;
    }

    /** Bytes on disk. */
    private long measure(TableScanOperator scan, MapWork work) throws IOException {
        Table table = Plan.tableOf(scan);
        if (table == null || table.isNonNative()) {
            return scan.getStatistics() == null ? 0 : scan.getStatistics().getDataSize();
        }
        long known = 0;
        List<Path> unknown = new ArrayList<>();
        for (Map.Entry<String, Path> folder : folders(scan, work).entrySet()) {
            // Files come into a table that is not transactional without Hive's knowledge.
            long size = table.isPartitioned() ? recorded(table).getOrDefault(folder.getKey(), 0L)
                : scan.getConf().isTranscationalTable() ? size(table.getParameters()) : 0;
            known += size;
            if (size <= 0) {
                unknown.add(folder.getValue());
            }
        }
        int count = Math.min(unknown.size(), MAX_MEASURED);
        long[] sizes = new long[count];
        Crew.run(Math.min(count, THREADS), thread -> {
            for (int i = thread; i < count; i += THREADS) {
                sizes[i] = measure(unknown.get((int) ((long) i * unknown.size() / count)));
            }
        });
        return known + (long) (Arrays.stream(sizes).average().orElse(0) * unknown.size());
    }

    private long measure(Path folder) throws IOException {
        if (!measured.containsKey(folder)) {
            measured.put(folder, measure(folder, conf));
        }
        return measured.get(folder);
    }

    public static long measure(Path folder, HiveConf conf) throws IOException {
        try {
            return "nullscan".equals(folder.toUri().getScheme()) ? 0
                : folder.getFileSystem(conf).getContentSummary(folder).getLength();
        } catch (FileNotFoundException e) {
            return 0;
        }
    }
}
