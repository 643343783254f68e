package ballast.suite;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLog;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLogUtils;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.thrift.TBase;
import org.apache.thrift.protocol.TBinaryProtocol;

/** All of a table that must not depend on how it was written. Its first column is its sort key. */
final class Snapshot {
    /** Sorted rows, by bucket file, or by partition where there are no buckets. */
    final Map<String, List<String>> rows = new TreeMap<>();
    /** The first column in file order, for each file of a sorted table. */
    final Map<String, List<String>> order = new TreeMap<>();
    /** Paths below the table. Without buckets, a name is a task's or a copy's number, and is masked. */
    final Set<String> names = new TreeSet<>();
    final Map<String, String> numRows = new TreeMap<>();
    final List<String> firstBucket = new ArrayList<>();
    final int buckets;
    final int files;
    private final Configuration conf = MetastoreConf.newMetastoreConf();
    private final Table table;

    Snapshot(Sandbox sandbox, Session hive, String name) throws Exception {
        MetastoreConf.setVar(conf, MetastoreConf.ConfVars.THRIFT_URIS, sandbox.metastoreUri());
        HiveMetaStoreClient.setProcessorCapabilities(new String[] {"HIVEFULLACIDREAD",
            "HIVEMANAGEDINSERTREAD", "HIVEBUCKET2", "EXTREAD"});
        try (HiveMetaStoreClient metastore = new HiveMetaStoreClient(conf)) {
            table = metastore.getTable(new GetTableRequest("default", name));
            for (Partition partition : bare(metastore).get_partitions("default", name, (short) -1)) {
                numRows.put(partition.getValues().toString(), partition.getParameters().get("numRows"));
            }
        }
        buckets = Math.max(table.getSd().getNumBuckets(), 0);
        Set<String> paths = new TreeSet<>();
        for (String line : hive.sql("select input__file__name, * from " + name)) {
            String[] fields = line.split("\t", 2);
            String path = fields[0].substring(fields[0].indexOf("/" + name + "/") + name.length() + 2);
            paths.add(path);
            if (buckets > 0) { // Hive names a bucket's file after the attempt that wrote it
                path = path.replaceAll("(/\\d{6}|/bucket_\\d{5})_\\d+", "$1_0");
            }
            String place = buckets > 0 ? path
                : path.replaceAll("/HIVE_UNION_SUBDIR_\\d+", "").replaceAll("[^/]*$", "");
            names.add(buckets > 0 ? path
                : place + path.replaceAll(".*/|_copy_\\d+", "").replaceAll("\\d", "#"));
            rows.computeIfAbsent(place, key -> new ArrayList<>()).add(fields[1]);
            if (!table.getSd().getSortCols().isEmpty()) {
                order.computeIfAbsent(path, key -> new ArrayList<>()).add(fields[1].split("\t")[0]);
            }
        }
        files = paths.size();
        rows.values().forEach(Collections::sort);
        if (buckets > 0) {
            firstBucket.addAll(hive.sql(
                "select * from " + name + " tablesample(bucket 1 out of " + buckets + ")"));
            Collections.sort(firstBucket);
        }
    }

    /** Some of the client's own methods make calls that Hive 3 does not have. */
    private static ThriftHiveMetastore.Client bare(HiveMetaStoreClient metastore) {
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(metastore.getTTransport()));
    }

    /** Less the least and the largest of doubles, which depend on the rows' order where one is NaN. */
    Map<String, String> columnStatistics() throws Exception {
        Map<String, String> all = wholeStatistics();
        all.replaceAll((column, statistics) -> statistics.startsWith("Double")
            ? statistics.replaceAll("(low|high)Value:[^,]*", "") : statistics);
        return all;
    }

    /** By partition and column: every field, and the sketch's registers if the metastore gives them. */
    Map<String, String> wholeStatistics() throws Exception {
        Map<String, String> all = new TreeMap<>();
        try (HiveMetaStoreClient metastore = new HiveMetaStoreClient(conf)) {
            String name = table.getTableName();
            List<String> columns = table.getSd().getCols().stream().map(FieldSchema::getName).toList();
            Map<String, List<ColumnStatisticsObj>> stored = table.getPartitionKeys().isEmpty()
                ? Map.of("", metastore.getTableColumnStatistics("default", name, columns, "hive"))
                : metastore.getPartitionColumnStatistics("default", name,
                    bare(metastore).get_partition_names("default", name, (short) -1), columns, "hive");
            stored.forEach((partition, statistics) -> statistics.forEach(column -> all.put(partition + " "
                + column.getColName(), describe((TBase<?, ?>) column.getStatsData().getFieldValue()))));
        }
        return all;
    }

    /** A sparse sketch lists its entries in an order that depends on the order of the rows. */
    private static String describe(TBase<?, ?> statistics) {
        byte[] bytes;
        try {
            bytes = (byte[]) MethodUtils.invokeMethod(statistics, "getBitVectors");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        HyperLogLog sketch = bytes == null || bytes.length < 4 ? null
            : HyperLogLogUtils.deserializeHLL(bytes);
        return statistics.toString().replaceAll("(bitVectors|histogram):[^,)]*", "") + " " + sketch + " "
            + (sketch == null ? "" : sketch.getHLLSparseRegister() == null ? Arrays.toString(bytes)
            : new TreeMap<>(sketch.getHLLSparseRegister().getSparseMap()));
    }

    List<String> allRows() {
        return rows.values().stream().flatMap(List::stream).sorted().toList();
    }
}
