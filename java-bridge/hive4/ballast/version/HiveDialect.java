package ballast.version;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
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
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.ql.DriverState;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.io.AcidDirectory;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.lock.CompileLockFactory;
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
import org.apache.hive.common.util.Ref;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.thrift.TException;

/** Hive 4.0 and later. */
final class HiveDialect implements Dialect {
    @Override
    public ConfVars sortSetting() {
        return ConfVars.HIVE_OPT_SORT_DYNAMIC_PARTITION_THRESHOLD;
    }

    @Override
    public String sortAlways() {
        return "1";
    }

    /** MapReduce's plans carry no statistics, and without them any threshold but -1 sorts. */
    @Override
    public boolean sortsAlways(HiveConf conf) {
        int threshold = conf.getIntVar(sortSetting());
        return threshold == 1 || threshold >= 0 && conf.getVar(ConfVars.HIVE_EXECUTION_ENGINE).equals("mr");
    }

    @Override
    public boolean convertsKeys(HiveConf conf) {
        return conf.getBoolVar(ConfVars.DYNAMIC_PARTITION_CONVERT);
    }

    @Override
    public boolean keepsBranchesApart() {
        return true;
    }

    @Override
    public String frailty(FileSinkDesc sink, List<Operator<?>> senders) {
        return sink.getDynPartCtx().getCustomSortExpressions().isEmpty() ? null
            : "a storage handler lays out the table";
    }

    @Override
    public String sortFault(Table table) {
        return table.getNumBuckets() > 0 && table.getPartCols().stream()
            .anyMatch(key -> key.getType().startsWith("decimal"))
            ? "that shuffle fails on a decimal key that overflows" : null;
    }

    @Override
    public String acidFault(boolean bucketed) {
        return !bucketed && Version.NAME.startsWith("4.0.") ? WRITERS_FAULT : null;
    }

    @Override
    public boolean sortKeepsColumnStatistics() {
        return true;
    }

    @Override
    public boolean isCancelled() {
        DriverState state = DriverState.getDriverState();
        return state != null && state.isAborted();
    }

    @Override
    public Lock compileLock(HiveConf conf) throws IllegalAccessException {
        return (Lock) FieldUtils.readField(CompileLockFactory.newInstance(conf, ""), "underlying", true);
    }

    @Override
    public void authorize(BaseSemanticAnalyzer analyzer, String command) throws HiveException {
        if (!analyzer.skipAuthorization()) {
            CommandAuthorizer.doAuthorization(analyzer.getQueryState().getHiveOperation(), analyzer, command);
        }
    }

    @Override
    public boolean createsTable(FileSinkDesc sink) {
        return sink.isCTASorCM();
    }

    @Override
    public void setAutoReduce(TezEdgeProperty edge, boolean automatic) {
        edge.setAutoReduce(edge.getHiveConf(), automatic, edge.getMinReducer(), edge.getMaxReducer(),
            edge.getInputSizePerReducer(), edge.getMinSrcFraction(), edge.getMaxSrcFraction());
    }

    @Override
    public Pair<ASTNode, TokenRewriteStream> parse(String command, HiveConf conf) throws ParseException {
        ParseResult parsed = new ParseDriver().parse(command, conf);
        return Pair.of(parsed.getTree(), parsed.getTokenRewriteStream());
    }

    @Override
    public Pair<String, String> tableName(ASTNode name) throws SemanticException {
        TableName parts = BaseSemanticAnalyzer.getQualifiedTableName(name);
        return Pair.of(parts.getDb(), parts.getTable());
    }

    @Override
    public Pair<List<FileStatus>, List<FileStatus>> listAcid(Path folder, Configuration conf,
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

    @Override
    public List<Pair<Long, Pages>> readParquet(ParquetFileReader reader, int group,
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

    @Override
    public List<ColumnStatisticsObj> statistics(IMetaStoreClient client, TableStatsRequest request)
        throws TException {
        return client.getTableColumnStatistics(request.getDbName(), request.getTblName(),
            request.getColNames(), request.getEngine());
    }

    @Override
    public Map<String, List<ColumnStatisticsObj>> statistics(IMetaStoreClient client,
        PartitionsStatsRequest request) throws TException {
        return client.getPartitionColumnStatistics(request.getDbName(), request.getTblName(),
            request.getPartNames(), request.getColNames(), request.getEngine());
    }
}
