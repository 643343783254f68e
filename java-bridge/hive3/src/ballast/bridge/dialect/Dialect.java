package ballast.bridge.dialect;

import ballast.task.statistics.Gatherer;
import ballast.task.statistics.RowGatherer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.antlr.runtime.TokenRewriteStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkCommonOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.lockmgr.HiveTxnManager;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseDriver;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.thrift.TException;

/** What differs between major versions of Hive, here for 3.1. The class for Hive 4 explains each method. */
public final class Dialect {
    private Dialect() {
    }

    public static String frailty(FileSinkDesc sink, List<Operator<?>> senders) {
        if (sink.getDpSortState() != FileSinkDesc.DPSortState.PARTITION_BUCKET_SORTED) {
            return null;
        }
        if (senders.stream().anyMatch(VectorReduceSinkCommonOperator.class::isInstance)) {
            return "on Hive 3, a vectorized shuffle does not send the bucket's number";
        }
        return sink.isMmTable()
            ? "on Hive 3, the writers of a bucketed insert-only table name their manifests by bucket" : null;
    }

    public static VectorExpression mendKey(VectorExpression key) {
        return key;
    }

    public static String gathererClass() {
        return "statistics/RowGatherer";
    }

    public static boolean mayGatherIn(Operator<?> groupBy) {
        return true;
    }

    public static boolean gathererServes(Operator<?> groupBy) {
        return ComputeStats.isServed(groupBy);
    }

    public static Gatherer newGatherer(Operator<?> groupBy, Path faults) {
        return new RowGatherer(groupBy, ComputeStats.kinds(groupBy), faults);
    }

    public static boolean isCancelled() {
        return cancellation().getAsBoolean();
    }

    public static BooleanSupplier cancellation() {
        Driver.LockedDriverState state = Driver.LockedDriverState.getLockedDriverState();
        return () -> state != null && state.isAborted();
    }

    public static Lock compileLock(HiveConf conf) throws IllegalAccessException {
        return conf.getBoolVar(ConfVars.HIVE_SERVER2_PARALLEL_COMPILATION)
            ? SessionState.get().getCompileLock()
            : (Lock) FieldUtils.readStaticField(Driver.class, "globalCompileLock", true);
    }

    public static void adopt(Context statement, Context part) {
        statement.addRewrittenStatementContext(part);
    }

    public static void numberWrites(List<FileSinkDesc> sinks, HiveTxnManager transaction, HiveConf conf) {
        sinks.forEach(sink -> sink.setStatementId(transaction.getStmtIdAndIncrement()));
    }

    public static void authorize(BaseSemanticAnalyzer analyzer, String command) throws HiveException {
        if (analyzer.getQueryState().getConf().getBoolVar(ConfVars.HIVE_AUTHORIZATION_ENABLED)) {
            Driver.doAuthorization(analyzer.getQueryState().getHiveOperation(), analyzer, command);
        }
    }

    /** Names a table for the authorizer, in the way that Hive's compiler does. */
    public static HivePrivilegeObject privilege(Table table, List<String> columns) {
        return new HivePrivilegeObject(table.getDbName(), table.getTableName(), columns);
    }

    public static boolean createsTable(FileSinkDesc sink) {
        return sink.isMmCtas();
    }

    public static void setAutoReduce(TezEdgeProperty edge, boolean automatic) {
        edge.setAutoReduce(edge.getHiveConf(), automatic, edge.getMinReducer(), edge.getMaxReducer(),
            edge.getInputSizePerReducer());
    }

    public static Pair<ASTNode, TokenRewriteStream> parse(String command, HiveConf conf)
        throws ParseException {
        try {
            Context context = new Context(conf); // only to get the tokens: it makes no folder
            ASTNode tree = new ParseDriver().parse(command, context);
            return Pair.of(tree, context.getTokenRewriteStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Pair<String, String> tableName(ASTNode name) throws SemanticException {
        String[] parts = BaseSemanticAnalyzer.getQualifiedTableName(name);
        return Pair.of(parts[0], parts[1]);
    }

    public static Pair<List<FileStatus>, List<FileStatus>> listAcid(Path folder, Configuration conf,
        ValidWriteIdList writeIds) throws IOException {
        FileSystem fs = folder.getFileSystem(conf);
        AcidUtils.Directory state = AcidUtils.getAcidState(folder, conf, writeIds, false, true);
        List<FileStatus> rows = new ArrayList<>();
        List<FileStatus> deletes = new ArrayList<>();
        state.getOriginalFiles().forEach(file -> rows.add(file.getFileStatus()));
        if (state.getBaseDirectory() != null) {
            rows.addAll(Arrays.asList(fs.listStatus(state.getBaseDirectory(), AcidUtils.hiddenFileFilter)));
        }
        for (AcidUtils.ParsedDelta delta : state.getCurrentDirectories()) {
            (delta.isDeleteDelta() ? deletes : rows)
                .addAll(Arrays.asList(fs.listStatus(delta.getPath(), AcidUtils.hiddenFileFilter)));
        }
        return Pair.of(rows, deletes);
    }

    public static List<Pair<Long, Pages>> readParquet(ParquetFileReader reader, int group,
        ColumnChunkMetaData pagesOf) {
        return Collections.emptyList();
    }

    public static List<ColumnStatisticsObj> statistics(IMetaStoreClient client, TableStatsRequest request)
        throws TException {
        return client.getTableColumnStatistics(request.getDbName(), request.getTblName(),
            request.getColNames());
    }

    public static Map<String, List<ColumnStatisticsObj>> statistics(IMetaStoreClient client,
        PartitionsStatsRequest request) throws TException {
        return client.getPartitionColumnStatistics(request.getDbName(), request.getTblName(),
            request.getPartNames(), request.getColNames());
    }
}
