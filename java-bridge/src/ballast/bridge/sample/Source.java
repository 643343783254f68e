package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.ZeroRowsInputFormat;
import org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;

/** The table of a scan: what its readers share, and the top of its tree. */
final class Source {
    /** Up to this many partitions are all listed, so that their true sizes are known. */
    private static final int FEW_PARTITIONS = 32;
    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** A copy, which readers may change. */
    final JobConf conf;
    final Columns columns;
    final Lengths lengths;
    final Budget budget;
    final CompressionCodecFactory codecs;
    /** Null unless the table is transactional. */
    final ValidWriteIdList writeIds;
    /** Whether each call to its file system is a wait, as on an object store. */
    final boolean slow;

    private final Table table;
    private final Streams streams;

    Source(HiveConf hiveConf, TableScanOperator scan, List<String> wanted, Budget budget, Streams streams)
        throws IOException {
        table = scan.getConf().getTableMetadata();
        String name = AcidUtils.getFullTableName(table.getDbName(), table.getTableName());
        if (table.isNonNative()) {
            throw new IOException(name + " cannot be sampled: it is stored by "
                + table.getStorageHandler().getClass().getName());
        }
        boolean transactional = AcidUtils.isTransactionalTable(table);
        writeIds = transactional ? AcidUtils.getTableValidWriteIdList(hiveConf, name) : null;
        if (transactional && writeIds == null) {
            throw new IOException(name + " cannot be sampled: the statement has no snapshot of it");
        }
        this.budget = budget;
        this.streams = streams;
        columns = new Columns(table, wanted);
        lengths = new Lengths(columns.stored,
            scan.getNeededColumns() == null ? wanted : scan.getNeededColumns());
        conf = new JobConf(hiveConf);
        // Hive's readers take options such as the record delimiter from the table, too.
        Properties options = table.getMetadata();
        options.stringPropertyNames().stream()
            .filter(key -> StringUtils.startsWithAny(key, "textinputformat.", "orc.", "parquet."))
            .forEach(key -> conf.set(key, options.getProperty(key)));
        codecs = new CompressionCodecFactory(conf);
        slow = waits(table.getPath()) && waits(table.getPath()); // the first call may have to connect
    }

    private boolean waits(Path folder) throws IOException {
        FileSystem fs = folder.getFileSystem(conf);
        long start = System.nanoTime();
        fs.exists(folder);
        return System.nanoTime() - start > SLOW_NANOS;
    }

    Node tree(MapWork work, TableScanOperator scan) throws IOException {
        Map<Path, PartitionDesc> partitions = new TreeMap<>();
        work.getPathToAliases().forEach((path, aliases) -> {
            PartitionDesc partition = work.getPathToPartitionInfo().get(path);
            if (aliases.stream().anyMatch(alias -> work.getAliasToWork().get(alias) == scan)
                && partition.getInputFileFormatClass() != ZeroRowsInputFormat.class) {
                partitions.put(path, partition);
            }
        });
        double usualSize = partitions.values().stream().mapToLong(Source::recordedSize)
            .filter(size -> size > 0).average().orElse(1);
        List<Node> nodes = new ArrayList<>();
        for (Map.Entry<Path, PartitionDesc> entry : partitions.entrySet()) {
            // A recorded size of 0 may be stale, and a node of size 0 would never be read.
            long size = recordedSize(entry.getValue());
            nodes.add(Node.branch(size > 0 ? size : usualSize,
                files(entry.getKey(), entry.getValue())));
        }
        return Node.branch(1, share -> nodes.size() > (slow ? 1 : FEW_PARTITIONS) ? nodes : flatten(nodes));
    }

    private static long recordedSize(PartitionDesc partition) {
        return NumberUtils.toLong(
            partition.getProperties().getProperty(StatsSetupConst.TOTAL_SIZE));
    }

    private static List<Node> flatten(List<Node> partitions) throws IOException {
        List<Node> files = new ArrayList<>();
        for (Node partition : partitions) {
            files.addAll(partition.children());
        }
        return files;
    }

    private Node.Branch files(Path folder, PartitionDesc partition) throws IOException {
        Class<?> format = partition.getInputFileFormatClass();
        if (!StringUtils.startsWithAny(partition.getSerdeClassName(), "org.apache.hadoop.",
            "org.apache.hive.")) {
            throw new IOException(table.getTableName() + " is not sampled, because that would run "
                + partition.getSerdeClassName() + " in HiveServer2");
        } else if (format == OrcInputFormat.class && AcidUtils.isFullAcidTable(table)) {
            return share -> new AcidFolder(this, folder, partition).files();
        } else if (format == OrcInputFormat.class) {
            return share -> Listing.files(this, folder, new OrcBlocks(this, partition));
        } else if (format == MapredParquetInputFormat.class) {
            return share -> Listing.files(this, folder, new ParquetBlocks(this, partition));
        } else if (format == TextInputFormat.class) {
            return share -> Listing.files(this, folder, new TextBlocks(this, partition));
        } else if (format == AvroContainerInputFormat.class) {
            return share -> Listing.files(this, folder, new AvroBlocks(this, partition));
        }
        throw new IOException(
            table.getTableName() + " cannot be sampled: it is read by " + format.getName());
    }

    /** The file system through which to read a data file. */
    FileSystem metered(Path file) throws IOException {
        budget.visit();
        return streams.meter(file.getFileSystem(conf));
    }
}
