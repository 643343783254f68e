package ballast.plan;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    private final HiveConf conf;
    private final Map<String, Long> recorded = new HashMap<>();
    private final Map<TableScanOperator, Long> sizes = new HashMap<>();

    public Scans(HiveConf conf, Collection<ReadEntity> inputs) {
        this.conf = conf;
        for (ReadEntity input : inputs) {
            if (input.getPartition() != null) {
                recorded.put(input.getTable().getFullyQualifiedName() + "/"
                    + input.getPartition().getName(), size(input.getPartition().getParameters()));
            }
        }
    }

    private static long size(Map<String, String> parameters) {
        return NumberUtils.toLong(parameters.get(StatsSetupConst.TOTAL_SIZE));
    }

    /** The folder of each partition by its name, or of the table by the name "". */
    public static Map<String, Path> folders(TableScanOperator scan, MapWork work) {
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
    public long bytes(TableScanOperator scan, MapWork work) throws IOException {
        if (!sizes.containsKey(scan)) {
            sizes.put(scan, measure(scan, work));
        }
        return sizes.get(scan);
    }

    private long measure(TableScanOperator scan, MapWork work) throws IOException {
        Table table = scan.getConf() == null ? null : scan.getConf().getTableMetadata();
        if (table == null || table.isNonNative()) {
            return scan.getStatistics() == null ? 0 : scan.getStatistics().getDataSize();
        }
        long known = 0;
        List<Path> unknown = new ArrayList<>();
        for (Map.Entry<String, Path> folder : folders(scan, work).entrySet()) {
            // Files come into a table that is not transactional without Hive's knowledge.
            long size = table.isPartitioned()
                ? recorded.getOrDefault(table.getFullyQualifiedName() + "/" + folder.getKey(), 0L)
                : scan.getConf().isTranscationalTable() ? size(table.getParameters()) : 0;
            known += Math.max(size, 0);
            if (size <= 0) {
                unknown.add(folder.getValue());
            }
        }
        int measured = Math.min(unknown.size(), MAX_MEASURED);
        double sum = 0;
        for (long i = 0; i < measured; i++) {
            sum += measure(unknown.get((int) (i * unknown.size() / measured)));
        }
        return known + (measured == 0 ? 0 : (long) (sum * unknown.size() / measured));
    }

    private long measure(Path folder) throws IOException {
        try {
            return "nullscan".equals(folder.toUri().getScheme()) ? 0
                : folder.getFileSystem(conf).getContentSummary(folder).getLength();
        } catch (FileNotFoundException e) {
            return 0;
        }
    }
}
