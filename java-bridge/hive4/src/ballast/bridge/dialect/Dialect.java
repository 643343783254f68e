package ballast.bridge.dialect;

import ballast.task.mends.BucketNumber;
import ballast.task.statistics.Gatherer;
import ballast.task.statistics.VectorGatherer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.antlr.runtime.TokenRewriteStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.TableName;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.DriverState;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.BucketNumExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.io.AcidDirectory;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.lock.CompileLockFactory;
import org.apache.hadoop.hive.ql.lockmgr.HiveTxnManager;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseDriver;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseResult;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.security.authorization.command.CommandAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hive.common.util.Ref;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.thrift.TException;

/**
 * All that differs in source between major versions of Hive, here for 4.0 and later. Their methods' types
 * differ far more widely, so the jar holds the bridge twice, each copy compiled against its own Hive.
 */
public final class Dialect {
    private Dialect() {
    }

    /** Null, or why this version's writers of the table must be left as they are. */
    public static String frailty(FileSinkDesc sink, List<Operator<?>> senders) {
        List<?> sorts = sink.getDynPartCtx().getCustomSortExpressions();
        return sorts == null || sorts.isEmpty() ? null
            : "a storage handler lays out the table";
    }

    /** The expression to use for one of the sorted shuffle's keys. Only the bucket's number is replaced. */
    public static VectorExpression mendKey(VectorExpression key) {
        return key.getClass() == BucketNumExpression.class ? new BucketNumber((BucketNumExpression) key)
            : key;
    }

    /** The {@link Gatherer} for this Hive, as a path below ballast/task, since the class may fail to load. */
    public static String gathererClass() {
        return "statistics/VectorGatherer";
    }

    /** Whether a group-by runs in the mode that the gatherer is for. */
    public static boolean mayGatherIn(Operator<?> groupBy) {
        return groupBy instanceof VectorizationOperator;
    }

    public static boolean gathererServes(Operator<?> groupBy) {
        return VectorGatherer.serves(groupBy);
    }

    public static Gatherer newGatherer(Operator<?> groupBy, Path faults) {
        return new VectorGatherer(groupBy, faults);
    }

    /** Whether this thread's statement has been cancelled. */
    public static boolean isCancelled() {
        return cancellation().getAsBoolean();
    }

    /** The same, for another thread to ask. */
    public static BooleanSupplier cancellation() {
        DriverState state = DriverState.getDriverState();
        return () -> state != null && state.isAborted();
    }

    /** The lock that HiveServer2 takes to compile a statement with these settings. */
    public static Lock compileLock(HiveConf conf) throws IllegalAccessException {
        return (Lock) FieldUtils.readField(CompileLockFactory.newInstance(conf, ""), "underlying", true);
    }

    /** Has the folders of {@code part} removed when the statement ends. */
    public static void adopt(Context statement, Context part) {
        statement.addSubContext(part);
    }

    /** Gives each write to a transactional table its own number in the transaction, as locking does. */
    public static void numberWrites(List<FileSinkDesc> sinks, HiveTxnManager transaction, HiveConf conf) {
        // Direct inserts all write into the table's folder, so the folder cannot order them.
        if (sinks.stream().anyMatch(FileSinkDesc::isDirectInsert)) {
            sinks.sort(Comparator.comparing(FileSinkDesc::getMoveTaskId,
                Comparator.nullsFirst(Comparator.naturalOrder())));
        }
        sinks.forEach(sink -> sink.setStatementId(transaction.getStmtIdAndIncrement()));
        if (conf.getBoolean("hive.extend.bucketid.range", true)) {
            sinks.forEach(sink -> sink.setMaxStmtId(sinks.get(sinks.size() - 1).getStatementId()));
        }
    }

    /** Checks a compiled statement as Hive itself does, and throws if the user may not run it. */
    public static void authorize(BaseSemanticAnalyzer analyzer, String command) throws HiveException {
        if (!analyzer.skipAuthorization()) {
            CommandAuthorizer.doAuthorization(analyzer.getQueryState().getHiveOperation(), analyzer, command);
        }
    }

    /**
     * Names a table for the authorizer, in the way that Hive's compiler does. A policy may depend on its
     * owner.
     */
    public static HivePrivilegeObject privilege(Table table, List<String> columns) {
        return new HivePrivilegeObject(table.getDbName(), table.getTableName(), columns, table.getOwner(),
            table.getOwnerType());
    }

    public static boolean createsTable(FileSinkDesc sink) {
        return sink.isCTASorCM();
    }

    public static void setAutoReduce(TezEdgeProperty edge, boolean automatic) {
        edge.setAutoReduce(edge.getHiveConf(), automatic, edge.getMinReducer(), edge.getMaxReducer(),
            edge.getInputSizePerReducer(), edge.getMinSrcFraction(), edge.getMaxSrcFraction());
    }

    public static Pair<ASTNode, TokenRewriteStream> parse(String command, HiveConf conf)
        throws ParseException {
        ParseResult parsed = new ParseDriver().parse(command, conf);
        return Pair.of(parsed.getTree(), parsed.getTokenRewriteStream());
    }

    /** The database, which is the session's if the name has none, and the table. */
    public static Pair<String, String> tableName(ASTNode name) throws SemanticException {
        TableName parts = BaseSemanticAnalyzer.getQualifiedTableName(name);
        return Pair.of(parts.getDb(), parts.getTable());
    }

    /** The current files of a full ACID folder: those with rows, and those with deletes. */
    public static Pair<List<FileStatus>, List<FileStatus>> listAcid(Path folder, Configuration conf,
        ValidWriteIdList writeIds) throws IOException {
        FileSystem fs = folder.getFileSystem(conf);
        AcidDirectory state = AcidUtils.getAcidState(fs, folder, conf, writeIds, Ref.from(false), true);
        List<FileStatus> rows = new ArrayList<>();
        List<FileStatus> deletes = new ArrayList<>();
        state.getFiles().forEach(file -> rows.add(file.getHdfsFileStatusWithId().getFileStatus()));
        for (AcidUtils.ParsedDelta delta : state.getDeleteDeltas()) {
            delta.getFiles(fs, Ref.from(false)).forEach(file -> deletes.add(file.getFileStatus()));
        }
        return Pair.of(rows, deletes);
    }

    /**
     * Divides one row group of a Parquet file into parts that can be read alone, each with its count of rows.
     * The parts follow the pages of the column {@code pagesOf}. There is one part if that is null or has no
     * index, and none if this version of Parquet cannot seek.
     */
    public static List<Pair<Long, Pages>> readParquet(ParquetFileReader reader, int group,
        ColumnChunkMetaData pagesOf) throws IOException {
        long rows = reader.getRowGroups().get(group).getRowCount();
        OffsetIndex pages = pagesOf == null ? null : reader.readOffsetIndex(pagesOf);
        List<Pair<Long, Pages>> blocks = new ArrayList<>();
        for (int page = 0; page < (pages == null ? 1 : pages.getPageCount()); page++) {
            RowRanges range = pages == null ? RowRanges.createSingle(rows)
                : RowRanges.create(rows, IntStream.of(page).iterator(), pages);
            blocks.add(Pair.of(range.rowCount(), () -> reader.readFilteredRowGroup(group, range)));
        }
        return blocks;
    }

    public static List<ColumnStatisticsObj> statistics(IMetaStoreClient client, TableStatsRequest request)
        throws TException {
        return client.getTableColumnStatistics(request.getDbName(), request.getTblName(),
            request.getColNames(), request.getEngine());
    }

    public static Map<String, List<ColumnStatisticsObj>> statistics(IMetaStoreClient client,
        PartitionsStatsRequest request) throws TException {
        return client.getPartitionColumnStatistics(request.getDbName(), request.getTblName(),
            request.getPartNames(), request.getColNames(), request.getEngine());
    }
}
