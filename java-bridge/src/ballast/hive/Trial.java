package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.version.Version;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.common.ValidTxnWriteIdList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryState;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.TaskFactory;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ExplainConfiguration;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticAnalyzerFactory;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.thrift.TException;

/**
 * A compilation that is thrown away. A shape can be changed only before the real one, and only a
 * compiler can tell what the shape would be. It runs as EXPLAIN does: no write id, no folder.
 */
final class Trial {
    final List<Reading> readings = new ArrayList<>();
    final Set<ReadEntity> inputs;
    final List<Task<?>> roots;
    final List<Graph> graphs;
    /** Whether the cost-based planner made the plan: see {@link Planners}. */
    final boolean optimized;
    /** The copy of the statement's settings that it was compiled with. */
    final HiveConf conf;
    private final BaseSemanticAnalyzer analyzer;
    private final String command;

    /** {@code settings} and {@code edit} get copies of the statement's settings and tree. */
    Trial(HiveConf conf, String command, Consumer<HiveConf> settings, Consumer<ASTNode> edit)
        throws IOException, ParseException, HiveException, SerDeException {
        HiveConf copy = new HiveConf(conf);
        this.conf = copy;
        this.command = command;
        if (Version.DIALECT.sortsAlways(conf)) { // EXPLAIN adds statistics that the real plan may lack
            copy.set(Version.DIALECT.sortSetting().varname, Version.DIALECT.sortAlways());
        }
        settings.accept(copy);
        Context context = new Context(copy);
        try {
            context.setCmd(command);
            context.setExplainConfig(new ExplainConfiguration());
            ASTNode tree = Syntax.explained(ParseUtils.parse(command, context));
            edit.accept(tree);
            analyzer = SemanticAnalyzerFactory.get(
                new QueryState.Builder().nonIsolated().withHiveConf(copy).build(), tree);
            analyzer.analyze(tree, context);
            optimized = context.isCboSucceeded();
            inputs = analyzer.getAllInputs();
            roots = analyzer.getAllRootTasks();
            graphs = Graph.of(roots);
            for (Insert insert : Insert.all(roots, Statement.of(conf).tables)) {
                readings.add(new Reading(insert, copy));
            }
        } finally {
            // The analyzer moved both of these, which belong to the thread.
            TaskFactory.resetId();
            Hive.get(conf);
            context.clear();
        }
    }

    /**
     * Throws unless Hive's authorizer lets the user run the statement. Its sources may then be sampled
     * with {@link #conf}, transactional ones as they are now: the statement has no snapshot yet.
     */
    void authorize() throws HiveException, TException {
        Version.DIALECT.authorize(analyzer, command);
        ValidTxnWriteIdList snapshot = new ValidTxnWriteIdList(0L);
        for (Table table : Splitter.tables(inputs)) {
            if (AcidUtils.isTransactionalTable(table)) {
                IMetaStoreClient metastore = Hive.get().getMSC();
                conf.set(ValidTxnList.VALID_TXNS_KEY, metastore.getValidTxns().toString());
                snapshot.addTableValidWriteIdList(metastore.getValidWriteIds(table.getFullyQualifiedName()));
                conf.set(ValidTxnWriteIdList.VALID_TABLES_WRITEIDS_KEY, snapshot.toString());
            }
        }
    }
}
