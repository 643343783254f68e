package ballast.hive;

import ballast.host.Host;
import ballast.host.Trouble;
import ballast.plan.CounterLimit;
import ballast.plan.Graph;
import ballast.plan.Reading;
import ballast.version.Vars;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.PrivateHookContext;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/** Where the hooks meet split plans: fills in the request's {@code split} section. */
final class Splitter {
    interface Step {
        void run() throws Exception;
    }

    private Splitter() {
    }

    /** Only to save work: the library checks the setting, and decides. */
    private static boolean isSet(HiveConf conf, String word) {
        return word.equalsIgnoreCase(Settings.value(conf, "ballast.split"));
    }

    /** The tree to compile: {@code tree} itself, unless a split plan takes its place. */
    static ASTNode beforeCompiling(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
        HiveConf conf = (HiveConf) context.getConf();
        if (!isSet(conf, "apply")) {
            return tree;
        }
        ObjectNode outcome = Host.JSON.createObjectNode();
        Statement.of(conf).splitting = outcome;
        try {
            SplitSwap swap = new SplitSwap(context, tree);
            // The compiler copies this limit into the plan, where it holds whatever fails later.
            Statement.of(conf).set(conf, Vars.MAX_PARTITIONS_PER_NODE.varname,
                swap.order.path("per_node").asText());
            outcome.set("applied", swap.order);
            return swap.tree;
        } catch (Throwable e) {
            outcome.put("not_applied", explain(e));
            return tree;
        }
    }

    static void afterCompiling(HiveSemanticAnalyzerHookContext context, List<Task<?>> roots) {
        try {
            Statement statement = Statement.find(context.getConf());
            if (statement != null && statement.isSplit()) {
                SplitSwap.finish(roots, statement.splitting.get("applied"), statement.tables);
            }
        } catch (Throwable e) { // Hive then marks the statistics that it lacks as not accurate
            Log.trace(e);
        }
    }

    /** For a statement with no dynamic-partition insert. */
    static void beforeRunning(HookContext context) {
        try {
            if (!isSet(context.getConf(), "off")) {
                SplitChange.suggest(context);
            }
        } catch (Throwable e) {
            Log.trace(e);
        }
    }

    /** Adds to an insert's request. */
    static void describe(ObjectNode request, HookContext context, Reading reading) {
        HiveConf conf = context.getConf();
        if (isSet(conf, "off")) {
            return;
        }
        ObjectNode json = request.putObject("split");
        Statement statement = Statement.of(conf);
        if (statement.splitting != null) {
            json.setAll(statement.splitting);
        } else if (isSet(conf, "apply")) {
            json.put("not_applied", statement.keepShape != null ? statement.keepShape
                : "that needs " + Hooks.NAME + " in " + ConfVars.SEMANTIC_ANALYZER_HOOK.varname);
        }
        if (json.has("applied")) {
            json.put("branch", reading.insert.desc().getDestTableId());
            // Each branch would read its own sample of the one source.
            ((ObjectNode) request.get("settings")).put("ballast.sample.bytes", "0");
            return;
        }
        attempt(json, () -> describeInsert(request, read(context), reading, context.getInputs(),
            Graph.of(context.getQueryPlan().getRootTasks()), conf));
    }

    static void describeInsert(ObjectNode request, SplitText text, Reading reading,
                               Collection<ReadEntity> inputs, Collection<Graph> graphs, HiveConf conf)
        throws Exception {
        ObjectNode json = (ObjectNode) request.get("split");
        List<Table> tables = tables(inputs);
        SplitInsert.check(text.root);
        String fixed = reading.insert.whyFilesMustStay();
        SplitRefusal.unless(fixed == null, fixed);
        SplitSafety.check(text, reading.insert.table(), tables, graphs, conf);
        new SplitInsert(text, reading, tables).describe(json, conf);
        json.put("prunes", tables.stream().anyMatch(Table::isPartitioned))
            .put("reads_default", tables.stream().anyMatch(Splitter::mayHaveDefault));
        describeCounters(json, graphs, conf);
    }

    static void describeCounters(ObjectNode section, Collection<Graph> graphs, HiveConf conf) {
        section.putObject("counters").put("spare", Math.max(CounterLimit.spare(graphs, conf), 0))
            .put("copies", CounterLimit.copies(graphs)).put("per_edge", CounterLimit.perEdge(conf))
            .put("statistics", conf.getBoolean("hive.stats.column.autogather", true));
    }

    /** One that it lacks now may be there when the plan is run. */
    private static boolean mayHaveDefault(Table table) {
        return table.isPartitioned()
            && table.getPartCols().stream().anyMatch(key -> key.getType().matches("string|(var)?char.*"));
    }

    static SplitText read(HookContext context) throws Exception {
        String command = ((PrivateHookContext) context).getContext().getCmd();
        SplitRefusal.unless(!Privacy.redacts(context.getConf(), command), "a hook redacts the statement");
        return new SplitText(command, context.getConf());
    }

    static List<Table> tables(Collection<ReadEntity> inputs) {
        return inputs.stream().filter(input -> input.getType() == ReadEntity.Type.TABLE)
            .map(ReadEntity::getTable).collect(Collectors.toList());
    }

    /** A statement that cannot be read loses its split plan, and keeps the rest of its decision. */
    static void attempt(ObjectNode section, Step step) {
        try {
            step.run();
        } catch (Exception | StackOverflowError | LinkageError e) {
            section.put("obstacle", explain(e));
        }
    }

    private static String explain(Throwable e) {
        return e instanceof SplitRefusal ? e.getMessage() : "it met an error: " + Trouble.describe(e);
    }
}
