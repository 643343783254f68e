package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.bridge.edit.Edits;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Syntax;
import ballast.bridge.read.Tables;
import ballast.bridge.rebuild.Overrides;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.common.ValidTxnWriteIdList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryState;
import org.apache.hadoop.hive.ql.exec.TaskFactory;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ExplainConfiguration;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticAnalyzerFactory;
import org.apache.thrift.TException;

/**
 * A compilation that is thrown away. Like an EXPLAIN, it takes no write id and makes no folder. It changes
 * state that Hive keeps for each thread, so it must not run on the statement's own thread.
 */
final class Trial {
    final Plan plan;
    final Set<ReadEntity> inputs;
    /** Whether the cost-based planner made the plan. */
    final boolean optimized;
    /** The copy of the statement's settings that it was compiled with. */
    final TrialConf conf;
    final Definitions definitions;
    private final BaseSemanticAnalyzer analyzer;
    private final String command;

    /**
     * Compiles the statement, after making {@code edits} to it and to a copy of the settings. {@code query}
     * is the text form of the tree that Hive is about to compile, which the trial's own must match.
     */
    Trial(HiveSemanticAnalyzerHookContext hook, String query, JsonNode edits, Tables tables)
        throws Exception {
        conf = new TrialConf((HiveConf) hook.getConf());
        command = hook.getCommand();
        Semaphore permits = CompileLock.permits(conf);
        Context context = new Context(conf);
        permits.acquire();
        try {
            conf.compiling(true);
            context.setCmd(command);
            context.setExplainConfig(new ExplainConfiguration());
            ASTNode tree = Syntax.explained(ParseUtils.parse(command, context));
            Trouble.unless(tree.toStringTree().equals(query), "another hook rewrites the statement");
            new Edits(conf, new Overrides()).apply(edits, tree);
            TaskFactory.resetId();
            analyzer = SemanticAnalyzerFactory.get(
                new QueryState.Builder().nonIsolated().withHiveConf(conf).build(), tree);
            analyzer.analyze(tree, context);
            optimized = context.isCboSucceeded();
            inputs = analyzer.getAllInputs();
            definitions = new Definitions(inputs, analyzer.getAllOutputs());
            plan = new Plan(analyzer.getAllRootTasks(), null, tables);
        } finally {
            conf.compiling(false);
            permits.release();
            boolean interrupted = Thread.interrupted(); // or HDFS would refuse to remove anything
            context.clear();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Throws unless Hive's authorizer lets the user run the statement. Its sources may then be sampled
     * with {@link #conf}, transactional ones as they are now: the statement has no snapshot yet.
     */
    void authorize() throws HiveException, TException {
        Dialect.authorize(analyzer, command);
        ValidTxnWriteIdList snapshot = new ValidTxnWriteIdList(0L);
        for (Table table : Tables.of(inputs)) {
            if (AcidUtils.isTransactionalTable(table)) {
                IMetaStoreClient metastore = Hive.get().getMSC();
                conf.set(ValidTxnList.VALID_TXNS_KEY, metastore.getValidTxns().toString());
                snapshot.addTableValidWriteIdList(metastore.getValidWriteIds(table.getFullyQualifiedName()));
                conf.set(ValidTxnWriteIdList.VALID_TABLES_WRITEIDS_KEY, snapshot.toString());
            }
        }
    }
}
