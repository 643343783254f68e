package ballast.version;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import org.antlr.runtime.TokenRewriteStream;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.thrift.TException;

/**
 * All that differs in source between major versions of Hive. Their methods' types differ far more
 * widely, so the jar holds the bridge twice, each copy compiled against its own Hive.
 */
public interface Dialect {
    /**
     * A row's id holds its writer's number. Hive 4.0's DELETE fails where a later load of a partition
     * has a lower number than an earlier one. A table that Hive 3 wrote meets that after an upgrade.
     */
    String WRITERS_FAULT = "on Hive 4.0, a later DELETE, UPDATE or MERGE can fail if other reducers write a "
        + "full ACID table without buckets";

    /** The setting that chooses the sorted dynamic-partition shuffle. */
    ConfVars sortSetting();

    /** Its value for "always". */
    String sortAlways();

    boolean sortsAlways(HiveConf conf);

    /** Whether keys are cast to their partition columns' types. */
    boolean convertsKeys(HiveConf conf);

    /** Whether several branches may write one table without harm to its rows or statistics. */
    boolean keepsBranchesApart();

    /** Null, or why this version's writers of the table must be left as they are. */
    String frailty(FileSinkDesc sink, List<Operator<?>> senders);

    /** Null, or the harm that the sorted shuffle might do to a table that was to be written without. */
    String sortFault(Table table);

    /** Null, or the harm that other writers than Hive's own choice might do to a full ACID table. */
    String acidFault(boolean bucketed);

    /** Whether the sorted shuffle keeps automatic column statistics. If not, old ones pass as current. */
    boolean sortKeepsColumnStatistics();

    /** Whether this thread's statement has been cancelled. */
    boolean isCancelled();

    /** The lock that HiveServer2 takes to compile a statement with these settings. */
    Lock compileLock(HiveConf conf) throws IllegalAccessException;

    /** Checks a compiled statement as Hive itself does, and throws if the user may not run it. */
    void authorize(BaseSemanticAnalyzer analyzer, String command) throws HiveException;

    boolean createsTable(FileSinkDesc sink);

    void setAutoReduce(TezEdgeProperty edge, boolean automatic);

    Pair<ASTNode, TokenRewriteStream> parse(String command, HiveConf conf) throws ParseException;

    /** The database, which is the session's if the name has none, and the table. */
    Pair<String, String> tableName(ASTNode name) throws SemanticException;

    /** The current files of a full ACID folder: those with rows, and those with deletes. */
    Pair<List<FileStatus>, List<FileStatus>> listAcid(Path folder, Configuration conf,
                                                      ValidWriteIdList writeIds) throws IOException;

    /**
     * The ways to read one row group of a Parquet file, each with its count of rows: by the pages of
     * {@code pagesOf}, or whole if that is null or has no index. Empty if this Parquet cannot seek.
     */
    List<Pair<Long, Pages>> readParquet(ParquetFileReader reader, int group, ColumnChunkMetaData pagesOf)
        throws IOException;

    interface Pages {
        PageReadStore read() throws IOException;
    }

    List<ColumnStatisticsObj> statistics(IMetaStoreClient client, TableStatsRequest request)
        throws TException;

    Map<String, List<ColumnStatisticsObj>> statistics(IMetaStoreClient client,
                                                      PartitionsStatsRequest request) throws TException;
}
