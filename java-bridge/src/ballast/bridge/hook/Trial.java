package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.bridge.edit.Edits;
import ballast.bridge.edit.Overrides;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Syntax;
import ballast.bridge.read.Tables;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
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

/** A compilation that is thrown away. It runs as EXPLAIN does: no write id, no folder. */
final class Trial {
    final Plan plan;
    final Set<ReadEntity> inputs;
    /** Whether the cost-based planner made the plan. */
    final boolean optimized;
    /** The copy of the statement's settings that it was compiled with. */
    final HiveConf conf;
    private final BaseSemanticAnalyzer analyzer;
    private final String command;

    /** Compiles a copy of {@code query}, after making {@code edits} to it and to a copy of the settings. */
    Trial(HiveSemanticAnalyzerHookContext hook, ASTNode query, JsonNode edits) throws Exception {
        conf = new HiveConf((HiveConf) hook.getConf());
        command = hook.getCommand();
        Context context = new Context(conf);
        try {
            context.setCmd(command);
            context.setExplainConfig(new ExplainConfiguration());
            ASTNode tree = Syntax.explained(ParseUtils.parse(command, context));
            Trouble.unless(tree.toStringTree().equals(query.toStringTree()),
                "another hook rewrites the statement");
            new Edits(conf, new Overrides()).apply(edits, tree);
            analyzer = SemanticAnalyzerFactory.get(
                new QueryState.Builder().nonIsolated().withHiveConf(conf).build(), tree);
            analyzer.analyze(tree, context);
            optimized = context.isCboSucceeded();
            inputs = analyzer.getAllInputs();
            plan = new Plan(analyzer.getAllRootTasks(), null, Statement.of(hook.getConf()).tables);
        } finally {
            // The analyzer moved both of these, which belong to the thread.
            TaskFactory.resetId();
            Hive.get((HiveConf) hook.getConf());
            context.clear();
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
