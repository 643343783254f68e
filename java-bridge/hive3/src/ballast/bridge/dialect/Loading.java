package ballast.bridge.dialect;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.HiveStatsUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.ql.QueryPlan;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.LoadTableDesc;
import org.apache.thrift.TException;

/** How Hive 3.1 loads dynamic partitions. The class of this name for Hive 4 explains each method. */
public final class Loading {
    private Loading() {
    }

    public static int countPartitions(LoadTableDesc load, QueryPlan plan, HiveConf conf) throws IOException {
        Path staged = load.getDPCtx().getRootPath();
        return HiveStatsUtils.getFileStatusRecurse(staged, load.getDPCtx().getNumDPCols(),
            staged.getFileSystem(conf)).size();
    }

    public static void replaceHive(Hive next) {
        Hive.set(next);
    }

    public static void keepOpen(Hive shared) {
    }

    public static List<Partition> getPartitions(IMetaStoreClient client, Table table, List<String> names)
        throws TException {
        return client.getPartitionsByNames(table.getDbName(), table.getTableName(), names);
    }

    /** Each of these bulk calls is one transaction of the metastore. */
    public static Map<String, Bulk> writes(String name, Table table) {
        return name.equals("add") ? Collections.singletonMap("add_partition", Loading::add)
            : name.equals("alter") ? Collections.singletonMap("alter_partition", Loading::alter)
            : Collections.emptyMap();
    }

    public static int[] lookedUp(Object[] arguments, Object result) {
        return new int[2];
    }

    public static Object addCounts(Object earlier, Object later) {
        return null;
    }

    private static List<Partition> partitions(List<Object[]> calls, int place) {
        return calls.stream().map(call -> (Partition) call[place]).collect(Collectors.toList());
    }

    private static List<?> add(IMetaStoreClient client, List<Object[]> calls) throws TException {
        client.add_partitions(partitions(calls, 0));
        return partitions(calls, 0);
    }

    /** The calls of one load differ in their partition alone. */
    private static List<?> alter(IMetaStoreClient client, List<Object[]> calls) throws TException {
        Object[] first = calls.get(0);
        client.alter_partitions((String) first[0], (String) first[1], partitions(calls, 2),
            (EnvironmentContext) first[3]);
        return Collections.nCopies(calls.size(), null);
    }
}
