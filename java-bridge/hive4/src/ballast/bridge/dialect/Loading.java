package ballast.bridge.dialect;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.HiveStatsUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FireEventRequest;
import org.apache.hadoop.hive.metastore.api.FireEventRequestData;
import org.apache.hadoop.hive.metastore.api.FireEventResponse;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesResult;
import org.apache.hadoop.hive.metastore.api.InsertEventRequestData;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.UpdateTransactionalStatsRequest;
import org.apache.hadoop.hive.metastore.api.WriteNotificationLogBatchRequest;
import org.apache.hadoop.hive.metastore.api.WriteNotificationLogRequest;
import org.apache.hadoop.hive.metastore.utils.MetaStoreUtils;
import org.apache.hadoop.hive.ql.QueryPlan;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.LoadTableDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;

/** How Hive 4 loads dynamic partitions. */
public final class Loading {
    private Loading() {
    }

    /**
     * How many partitions a load will have. A transactional table is written in place, so only its writers
     * know which folders are this load's.
     */
    public static int countPartitions(LoadTableDesc load, QueryPlan plan, HiveConf conf) throws IOException {
        if (load.isMmTable() || load.isDirectInsert()) {
            Map<?, ?> written = plan.getDynamicPartitionSpecs(load.getWriteId(), load.getMoveTaskId(),
                load.getWriteType(), load.getSourcePath());
            return written == null ? 0 : written.size();
        }
        Path staged = load.getDPCtx().getRootPath();
        return HiveStatsUtils.getFileStatusRecurse(staged, load.getDPCtx().getNumDPCols(),
            staged.getFileSystem(conf)).size();
    }

    /** Makes {@code next} the thread's Hive, without closing the connection of the one that it replaces. */
    public static void replaceHive(Hive next) {
        Hive last = Hive.getThreadLocal();
        if (last == null || !last.allowClose()) {
            Hive.set(next);
            return;
        }
        last.setAllowClose(false);
        Hive.set(next);
        last.setAllowClose(true);
    }

    /** Keeps a shared Hive open. Each thread that has loaded a partition would otherwise close it. */
    public static void keepOpen(Hive shared) {
        shared.setAllowClose(false);
    }

    public static List<Partition> getPartitions(IMetaStoreClient client, Table table, List<String> names)
        throws TException {
        String database = MetaStoreUtils.prependCatalogToDbName(table.getCatName(), table.getDbName(),
            SessionState.getSessionConf());
        GetPartitionsByNamesRequest request = new GetPartitionsByNamesRequest(database, table.getTableName());
        request.setNames(names);
        return client.getPartitionsByNames(request).getPartitions();
    }

    /**
     * The bulk calls for one of the `calls` of the edit {@code load}, such as "announce". Each is under the
     * name of the client's method that it replaces.
     */
    public static Map<String, Bulk> writes(String name, Table table) {
        Map<String, Bulk> writes = new HashMap<>();
        if (name.equals("announce")) {
            writes.put("fireListenerEvent", Loading::announceInserts);
            writes.put("addWriteNotificationLog", (client, calls) -> announceWrites(client, calls, table));
        }
        return writes;
    }

    /** If the call looked up partitions by their names: how many it asked for, and how many there were. */
    public static int[] lookedUp(Object[] arguments, Object result) {
        return !(result instanceof GetPartitionsByNamesResult) ? new int[2]
            : new int[] {((GetPartitionsByNamesRequest) arguments[0]).getNamesSize(),
                ((GetPartitionsByNamesResult) result).getPartitionsSize()};
    }

    /**
     * Adds up two requests that update a table's counts of rows. {@code earlier} may be null. Returns null if
     * the two are for different tables.
     */
    public static Object addCounts(Object earlier, Object later) {
        UpdateTransactionalStatsRequest one = (UpdateTransactionalStatsRequest) earlier;
        UpdateTransactionalStatsRequest sum = ((UpdateTransactionalStatsRequest) later).deepCopy();
        if (one != null) {
            sum.setInsertCount(one.getInsertCount() + sum.getInsertCount());
            sum.setUpdatedCount(one.getUpdatedCount() + sum.getUpdatedCount());
            sum.setDeletedCount(one.getDeletedCount() + sum.getDeletedCount());
        }
        return one == null || one.getTableId() == sum.getTableId() ? sum : null;
    }

    /** The metastore finds all the partitions, and then makes an event of each. */
    private static List<?> announceInserts(IMetaStoreClient client, List<Object[]> calls) throws TException {
        List<InsertEventRequestData> inserts = new ArrayList<>();
        for (Object[] call : calls) {
            FireEventRequest one = (FireEventRequest) call[0];
            inserts.add(one.getData().getInsertData().deepCopy());
            inserts.get(inserts.size() - 1).setPartitionVal(one.getPartitionVals());
        }
        FireEventRequest all = ((FireEventRequest) calls.get(0)[0]).deepCopy();
        all.unsetPartitionVals();
        all.setData(FireEventRequestData.insertDatas(inserts));
        client.fireListenerEvent(all);
        return Collections.nCopies(calls.size(), new FireEventResponse());
    }

    private static List<?> announceWrites(IMetaStoreClient client, List<Object[]> calls, Table table)
        throws TException {
        client.addWriteNotificationLogInBatch(new WriteNotificationLogBatchRequest(table.getCatName(),
            table.getDbName(), table.getTableName(),
            calls.stream().map(call -> (WriteNotificationLogRequest) call[0]).collect(Collectors.toList())));
        return Collections.nCopies(calls.size(), null);
    }
}
