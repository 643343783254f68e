package ballast.hive;

import ballast.plan.CounterLimit;
import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.plan.Tables;
import ballast.version.Vars;
import ballast.version.Version;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Puts the multi-insert in place of a statement. That cannot be taken back, so one trial shows the
 * library what Hive would do, and a second proves the new tree.
 */
final class SplitSwap {
    /** The library's order, which the pre-execution hook hands back to it. */
    final JsonNode order;
    /** The tree to compile. */
    final ASTNode tree;

    private final HiveConf conf;
    private final String command;

    SplitSwap(HiveSemanticAnalyzerHookContext context, ASTNode original) throws Exception {
        conf = (HiveConf) context.getConf();
        command = context.getCommand();
        ASTNode query = Syntax.explained(original);
        SplitInsert.check(query);
        // Masking goes back to the original text, by the places of the tree's tokens.
        HiveAuthorizer authorizer = SessionState.get().getAuthorizerV2();
        SplitRefusal.unless(authorizer == null || !authorizer.needTransform(),
            "masking or row filters may apply");
        SplitRefusal.unless("tez".equals(conf.getVar(ConfVars.HIVE_EXECUTION_ENGINE)),
            "Ballast applies a split only on Tez");
        SplitRefusal.unless(Version.DIALECT.keepsBranchesApart(),
            "on this Hive, branches that write one table can spoil its rows and statistics");
        SplitRefusal.unless(conf.getVar(Vars.QUERY_REDACTOR_HOOKS).trim().isEmpty(),
            "a hook may redact the statement");
        Settings settings = new Settings(conf);
        SplitRefusal.unless(Reshaper.mayMatter(context, query, settings), "it is small");

        String untried = UsersFunctions.obstacle(context, query);
        SplitRefusal.unless(untried == null, untried);
        String[] parsed = {null};
        Trial stock = new Trial(conf, command, copy -> { }, fresh -> parsed[0] = fresh.toStringTree());
        SplitRefusal.unless(parsed[0].equals(query.toStringTree()), "another hook rewrites the statement");
        SplitRefusal.unless(stock.readings.size() == 1, "it writes no dynamic partitions");
        order = consult(stock, settings);
        prove(stock, query);
        tree = original == query ? parse() : explaining(original, parse());
    }

    private JsonNode consult(Trial stock, Settings settings) throws Exception {
        Reading reading = stock.readings.get(0);
        JsonNode reply = new Consultation(conf, settings, stock.inputs).ask(reading, (request, insert) -> {
            request.put("compiling", true);
            Splitter.attempt(request.putObject("split"), () -> Splitter.describeInsert(request,
                new SplitText(command, conf), reading, stock.inputs, stock.graphs, conf));
        });
        JsonNode record = reply.path("record");
        SplitRefusal.unless(reply.at("/changes/split").isObject(),
            record.path(record.has("no_split") ? "no_split" : "reason").asText());
        return reply.at("/changes/split");
    }

    private ASTNode parse() throws Exception {
        Context scratch = new Context(new HiveConf(conf));
        try {
            return ParseUtils.parse(order.at("/plan/multi_insert").asText(), scratch);
        } finally {
            scratch.clear();
        }
    }

    /** As in the real compilation, the new tree stands beside the original's text and tokens. */
    private void prove(Trial stock, ASTNode query) throws Exception {
        Insert whole = stock.readings.get(0).insert;
        ASTNode branches = parse();
        Trial split = new Trial(conf, command, copy -> { }, fresh -> {
            while (fresh.getChildCount() > 0) {
                fresh.deleteChild(0);
            }
            Syntax.children(branches).forEach(fresh::addChild);
        });
        SplitRefusal.unless(split.readings.size() == order.at("/plan/ranges").size(),
            "Hive then plans other branches");
        SplitRefusal.unless(split.optimized == stock.optimized
            || Planners.agreeOn(query, stock.readings.get(0)), "Hive would then use its other planner");
        Set<BaseWork> writers = new HashSet<>();
        for (Reading reading : split.readings) {
            Insert branch = reading.insert;
            SplitRefusal.unless(branch.table().getFullyQualifiedName()
                .equals(whole.table().getFullyQualifiedName())
                && branch.dynamicKeys() == whole.dynamicKeys(), "Hive then plans other branches");
            SplitRefusal.unless(branch.fileOrder().equals(whole.fileOrder()),
                "the branches would not keep the directions of the table's SORTED BY");
            SplitRefusal.unless(branch.reducers() > 0 && writers.add(branch.writer()),
                "Hive would not give each range reducers of its own");
        }
        SplitRefusal.unless(CounterLimit.allows(split.roots, conf),
            "its branches would pass the limit on a job's counters");
        finish(split.roots, order, Statement.of(conf).tables);
    }

    /** Makes the compiled branches end as the one insert would have. */
    static void finish(List<Task<?>> roots, JsonNode order, Tables tables)
        throws SplitRefusal, HiveException {
        if (!Graph.isExplain(roots)) {
            SplitStatistics.mend(roots, tables);
            SplitGuard.install(roots, order.path("partitions").asLong());
        }
    }

    /** A new root, so that the original is whole should anything fail. */
    private static ASTNode explaining(ASTNode explain, ASTNode query) {
        ASTNode root = (ASTNode) explain.dupNode();
        root.addChild(query);
        Syntax.children(explain).stream().skip(1).forEach(root::addChild);
        return root;
    }
}
