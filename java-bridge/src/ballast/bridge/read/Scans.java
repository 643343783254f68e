package ballast.bridge.read;

import ballast.bridge.base.Crew;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.mapred.TextInputFormat;

/** What a statement's table scans read, after partition pruning. */
public final class Scans {
    /** Partitions with no recorded size are measured up to this many, and the rest inferred. */
    private static final int MAX_MEASURED = 32;
    private static final int THREADS = 8;
    /** Below this, the kind of a source's files is not worth a call to its file system. */
    private static final long FEW_BYTES = 1 << 20;

    private final HiveConf conf;
    private final Collection<ReadEntity> inputs;
    /** The metastore's counts for each partition that is read, by table and name. */
    private final Map<String, Map<String, Map<String, String>>> recorded = new HashMap<>();
    /** The branches of a union often read one folder. */
    private final Map<Path, ContentSummary> measured = new ConcurrentHashMap<>();
    /**
     * The descriptions of scans of text files, by the folder whose files' names would show their compression.
     */
    private final Map<Path, List<ObjectNode>> texts = new HashMap<>();
    private long describedBytes;

    public Scans(HiveConf conf, Collection<ReadEntity> inputs) {
        this.conf = conf;
        this.inputs = inputs;
        inputs.stream().map(ReadEntity::getPartition).filter(Objects::nonNull).forEach(partition ->
            recorded(partition.getTable()).put(partition.getName(), partition.getParameters()));
    }

    private Map<String, Map<String, String>> recorded(Table table) {
        return recorded.computeIfAbsent(table.getFullyQualifiedName(), name -> new HashMap<>());
    }

    long recordedBytes(Table table) {
        return table.isPartitioned() ? recorded(table).values().stream().mapToLong(Scans::size).sum()
            : size(table.getParameters());
    }

    /**
     * Adds how a table is read. A direct input is one that the statement names itself, not one behind a view.
     */
    public void describe(ObjectNode json, Table table) {
        List<ReadEntity> own = inputs.stream().filter(input -> input.getType() == ReadEntity.Type.TABLE
            && input.getTable().getFullyQualifiedName().equals(table.getFullyQualifiedName()))
            .collect(Collectors.toList());
        json.put("recorded_bytes", recordedBytes(table)).put("partitions_read", recorded(table).size())
            .put("input", !own.isEmpty()).put("direct", own.stream().anyMatch(ReadEntity::isDirect));
    }

    void describe(ObjectNode json, TableScanOperator scan, MapWork work) throws IOException {
        describeInput(json, scan, work);
        describedBytes += json.get("bytes").asLong();
    }

    /** The bytes of all the scans that have been described. */
    public long describedBytes() {
        return describedBytes;
    }

    private void describeInput(ObjectNode json, TableScanOperator scan, MapWork work) throws IOException {
        Table table = Plan.tableOf(scan);
        Map<String, Path> folders = folders(scan, work);
        json.putPOJO("partitions", folders.keySet());
        if (table == null || table.isNonNative()) {
            json.put("bytes", scan.getStatistics() == null ? 0 : scan.getStatistics().getDataSize());
            return;
        }
        measure(json, table, folders);
        describeCounts(json.putObject("counted"), table, folders.keySet());
        if (json.get("bytes").asLong() > FEW_BYTES) {
            Path folder = folders.values().iterator().next();
            describeFiles(json, folder, work.getPathToPartitionInfo().get(folder));
        }
    }

    private Map<String, String> counts(Table table, String partition) {
        return table.isPartitioned() ? recorded(table).getOrDefault(partition, Collections.emptyMap())
            : table.getParameters();
    }

    private static long count(Map<String, String> parameters, String name) {
        return Math.max(NumberUtils.toLong(parameters.get(name)), 0);
    }

    private static long size(Map<String, String> parameters) {
        return count(parameters, StatsSetupConst.TOTAL_SIZE);
    }

    private void describeCounts(ObjectNode json, Table table, Collection<String> partitions) {
        List<Map<String, String>> counted = partitions.stream().map(name -> counts(table, name))
            .filter(counts -> count(counts, StatsSetupConst.ROW_COUNT) > 0).collect(Collectors.toList());
        json.put("bytes", counted.stream().mapToLong(Scans::size).sum())
            .put("rows", counted.stream().mapToLong(one -> count(one, StatsSetupConst.ROW_COUNT)).sum())
            .put("raw_bytes",
                counted.stream().mapToLong(one -> count(one, StatsSetupConst.RAW_DATA_SIZE)).sum());
    }

    private void describeFiles(ObjectNode json, Path folder, PartitionDesc partition) throws IOException {
        json.put("block_bytes", folder.getFileSystem(conf).getDefaultBlockSize(folder));
        if (partition.getInputFileFormatClass() == TextInputFormat.class) {
            texts.computeIfAbsent(folder, key -> new ArrayList<>()).add(json);
        }
    }

    /** Whether {@link #addSuffixes} would have anything to do. */
    public boolean readsText() {
        return !texts.isEmpty();
    }

    /** Adds to the described scans of text how their files' names end. That takes a listing for each. */
    public void addSuffixes() throws InterruptedIOException {
        for (Map.Entry<Path, List<ObjectNode>> text : texts.entrySet()) {
            try {
                String suffix = findSuffix(text.getKey());
                text.getValue().forEach(json -> json.put("suffix", suffix));
            } catch (IOException e) {
                if (e instanceof InterruptedIOException && !(e instanceof SocketTimeoutException)) {
                    throw (InterruptedIOException) e; // the decision was given up
                }
                // Only the compression stays unknown. The statement may yet run, as another user or later.
            }
        }
    }

    private String findSuffix(Path folder) throws IOException {
        RemoteIterator<FileStatus> files = folder.getFileSystem(conf).listStatusIterator(folder);
        while (files.hasNext()) {
            Path file = files.next().getPath();
            if (FileUtils.HIDDEN_FILES_PATH_FILTER.accept(file)) {
                return StringUtils.substringAfterLast(file.getName(), ".");
            }
        }
        return "";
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

    /** Adds the bytes on disk, and the files. */
    private void measure(ObjectNode json, Table table, Map<String, Path> folders) throws IOException {
        long bytes = 0;
        long files = 0;
        List<Path> unknown = new ArrayList<>();
        for (Map.Entry<String, Path> folder : folders.entrySet()) {
            // Files may be added to a table that is not transactional without Hive's knowledge, so its
            // recorded size is used only for partitions.
            Map<String, String> counts = table.isPartitioned() || AcidUtils.isTransactionalTable(table)
                ? counts(table, folder.getKey()) : Collections.emptyMap();
            if (size(counts) > 0) {
                bytes += size(counts);
                files += Math.max(count(counts, StatsSetupConst.NUM_FILES), 1);
            } else {
                unknown.add(folder.getValue());
            }
        }
        int count = Math.min(unknown.size(), MAX_MEASURED);
        ContentSummary[] found = new ContentSummary[count];
        Crew.run(Math.min(count, THREADS), thread -> {
            for (int i = thread; i < count; i += THREADS) {
                found[i] = summarize(unknown.get((int) ((long) i * unknown.size() / count)));
            }
        });
        double alike = (double) unknown.size() / Math.max(count, 1);
        bytes += (long) (alike * Stream.of(found).mapToLong(ContentSummary::getLength).sum());
        files += (long) (alike * Stream.of(found).mapToLong(ContentSummary::getFileCount).sum());
        json.put("bytes", bytes).put("files", files);
    }

    private ContentSummary summarize(Path folder) throws IOException {
        if (!measured.containsKey(folder)) {
            measured.put(folder, summarize(folder, conf));
        }
        return measured.get(folder);
    }

    private static ContentSummary summarize(Path folder, HiveConf conf) throws IOException {
        ContentSummary nothing = new ContentSummary.Builder().build();
        try {
            return "nullscan".equals(folder.toUri().getScheme()) ? nothing
                : folder.getFileSystem(conf).getContentSummary(folder);
        } catch (FileNotFoundException e) {
            return nothing;
        }
    }

    /** A folder's bytes on disk. */
    public static long measure(Path folder, HiveConf conf) throws IOException {
        return summarize(folder, conf).getLength();
    }
}
