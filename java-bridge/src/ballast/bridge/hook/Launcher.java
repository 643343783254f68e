package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.edit.Edits;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Scans;
import ballast.bridge.read.Tables;
import ballast.bridge.rebuild.StockSession;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryPlan;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.PrivateHookContext;

/** The pre-execution hook: describes the compiled statement, makes the library's edits, and logs. */
final class Launcher {
    private static final List<String> OPERATIONS = Arrays.asList("QUERY", "EXPLAIN", "CREATETABLE_AS_SELECT");

    private Launcher() {
    }

    static void beforeRunning(HookContext context, Statement statement) throws Exception {
        long start = System.nanoTime();
        HiveConf conf = context.getConf();
        Context compilation = ((PrivateHookContext) context).getContext();
        if (Settings.isOff(conf) || compilation.getExplainAnalyze() != null) {
            return;
        }
        QueryPlan compiled = context.getQueryPlan();
        Plan plan = new Plan(compiled.getRootTasks(), compiled.getFetchTask(), new Tables());
        if (plan.inserts.isEmpty() && plan.written().isEmpty() && !isLargeQuery(context, plan)) {
            return;
        }
        statement.overrides.restore(conf);
        boolean again = statement.again || statement.ran;
        statement.ran = true;
        statement.audits = MissingNode.getInstance();
        statement.run = MissingNode.getInstance();
        try {
            Trouble.unless(statement.spoilt == null, statement.spoilt);
            Settings settings = new Settings(conf);
            Consultation consultation =
                new Consultation("pre-execution", conf, statement, settings, settings.timeoutMillis);
            consultation.addText(compilation.getCmd());
            consultation.request.put("no_trial", statement.noTrial).put("again", again)
                .set("memo", statement.shaping.get("memo"));
            JsonNode reply = consultation.within(consultation.about(plan, conf, context.getInputs()));
            statement.scratch = reply.path("edits").findValue("folder") == null ? null
                : compilation.getMRTmpPath();
            new Edits(conf, statement.overrides).apply(reply.path("edits"), plan, statement.scratch);
            JsonNode faults = reply.path("edits").findValue("faults");
            statement.faults = faults == null ? null : new Path(statement.scratch, faults.get("folder")
                .asText());
            statement.audits = reply.path("audits");
            statement.run = reply.path("run");
            statement.launched = System.currentTimeMillis();
            reply.path("decisions").forEach(decision -> Log.decision(decision, start));
        } catch (Throwable e) {
            plan.inserts.forEach(insert -> Log.decision(Log.error(conf, insert, statement, e), start));
            if (plan.inserts.isEmpty() || !(e instanceof Trouble || e.getCause() instanceof Trouble)) {
                Trouble.trace(e);
            }
        } finally {
            statement.waitedNanos = 0; // Hive may run the plan again
            statement.parsed = null;
        }
        StockSession.ensure(compiled.getRootTasks(), conf, statement.overrides);
    }

    /**
     * Whether a statement that writes no table reads enough to get advice. The library has nothing to say of
     * a smaller one, and asking would add a tenth to its compilation.
     */
    private static boolean isLargeQuery(HookContext context, Plan plan) throws IOException, Trouble {
        double bytes = !OPERATIONS.contains(context.getOperationName()) ? -1
            : plan.recordedBytes(new Scans(context.getConf(), context.getInputs()));
        return bytes >= 0 && bytes >= Settings.minBytes(context.getConf());
    }
}
