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
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryState;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.TaskFactory;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ExplainConfiguration;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticAnalyzerFactory;
import org.apache.hadoop.hive.serde2.SerDeException;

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

    /** {@code settings} and {@code edit} get copies of the statement's settings and tree. */
    Trial(HiveConf conf, String command, Consumer<HiveConf> settings, Consumer<ASTNode> edit)
        throws IOException, ParseException, HiveException, SerDeException {
        HiveConf copy = new HiveConf(conf);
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
            BaseSemanticAnalyzer analyzer = SemanticAnalyzerFactory.get(
                new QueryState.Builder().nonIsolated().withHiveConf(copy).build(), tree);
            analyzer.analyze(tree, context);
            optimized = context.isCboSucceeded();
            inputs = analyzer.getAllInputs();
            roots = analyzer.getAllRootTasks();
            graphs = Graph.of(roots);
            for (Insert insert : Insert.all(roots)) {
                readings.add(new Reading(insert, copy));
            }
        } finally {
            // The analyzer moved both of these, which belong to the thread.
            TaskFactory.resetId();
            Hive.get(conf);
            context.clear();
        }
    }
}
