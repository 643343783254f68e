package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.version.Vars;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.PrivateHookContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** The pre-execution hook: describes each insert, applies the answer, and logs it. */
final class Balancer {
    private final HookContext context;
    private final HiveConf conf;
    private final Statement statement;
    private final boolean explain;
    private Consultation consultation;

    private Balancer(HookContext context) {
        this.context = context;
        conf = context.getConf();
        statement = Statement.of(conf);
        explain = Graph.isExplain(context.getQueryPlan().getRootTasks());
    }

    static void beforeRunning(HookContext context) throws HiveException {
        if (Settings.isOff(context.getConf()) || compilation(context).getExplainAnalyze() != null) {
            return;
        }
        List<Insert> inserts = Insert.all(context.getQueryPlan().getRootTasks());
        if (inserts.isEmpty()) {
            Adviser.beforeRunning(context);
            Splitter.beforeRunning(context);
        } else {
            new Balancer(context).balance(inserts);
        }
    }

    private static Context compilation(HookContext context) {
        return ((PrivateHookContext) context).getContext();
    }

    /** Every branch is decided on the plan and the limits as they were, before any is changed. */
    private void balance(List<Insert> inserts) {
        statement.restoreSettings(conf);
        statement.expected.clear();
        List<Branch> branches = new ArrayList<>();
        for (Insert insert : inserts) {
            Branch branch = new Branch(insert, statement.replaced.get(branches.size()));
            branch.attempt(branch::decide);
            branches.add(branch);
        }
        for (Branch branch : branches) {
            branch.attempt(branch::apply);
            ((ObjectNode) branch.reply.get("record"))
                .put("millis", TimeUnit.NANOSECONDS.toMillis(branch.nanos));
            Log.reply(branch.reply);
        }
    }

    private String whyNotReshaped() {
        return Settings.namesHook(conf, ConfVars.SEMANTIC_ANALYZER_HOOK) ? statement.noReshape
            : "that needs " + Hooks.NAME + " in "
                + ConfVars.SEMANTIC_ANALYZER_HOOK.varname;
    }

    private interface Step {
        void run() throws Exception;
    }

    private final class Branch {
        private final Insert insert;
        private final ObjectNode replaced;
        private Reading reading;
        private JsonNode reply;
        private long nanos;

        Branch(Insert insert, ObjectNode replaced) {
            this.insert = insert;
            this.replaced = replaced;
        }

        void attempt(Step step) {
            long start = System.nanoTime();
            try {
                step.run();
            } catch (Throwable e) {
                reply = Log.error(conf.getVar(Vars.QUERY_ID),
                    insert.table().getFullyQualifiedName(), insert.reducers(), e);
            }
            nanos += System.nanoTime() - start;
        }

        void decide() throws Exception {
            if (consultation == null) {
                consultation = new Consultation(conf, new Settings(conf), context.getInputs());
            }
            reading = new Reading(insert, conf);
            String noReshape = whyNotReshaped();
            reply = consultation.ask(reading, (request, json) -> {
                request.put("explain", explain);
                json.put("no_reshape", noReshape).set("replaced_plan", replaced);
                Splitter.describe(request, context, reading);
                Adviser.describe(request, context, reading);
            });
        }

        void apply() throws Exception {
            JsonNode wanted = reply.path("changes");
            Changes changes = new Changes(conf, reading);
            changes.raiseLimits(wanted.path("limits"), statement);
            if (wanted.has("routing")) {
                changes.route(wanted.path("reducers").asInt(), wanted.get("routing"));
            }
            boolean audited = reply.has("predicted") && !explain
                && Settings.namesHook(conf, Vars.POST_EXEC_HOOKS);
            Path tallies = audited && (wanted.has("routing") || replaced != null)
                ? compilation(context).getMRTmpPath() : null;
            if (tallies != null) {
                changes.tally(tallies);
            }
            changes.commit();
            if (audited) {
                statement.expected.add(new Auditor.Expected(insert, reply.get("predicted"), tallies));
            }
        }
    }
}
