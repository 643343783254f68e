package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.plan.Tables;
import ballast.version.Vars;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.PrivateHookContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverMergeFiles.ConditionalResolverMergeFilesCtx;
import org.apache.hadoop.hive.serde2.SerDeException;

/** The pre-execution hook: describes each insert, applies the answer, and logs it. */
final class Balancer {
    private final HookContext context;
    private final HiveConf conf;
    private final Statement statement;
    private final boolean explain;
    private final List<Insert> inserts;
    private Consultation consultation;

    private Balancer(HookContext context, List<Insert> inserts) {
        this.context = context;
        this.inserts = inserts;
        conf = context.getConf();
        statement = Statement.of(conf);
        explain = Graph.isExplain(context.getQueryPlan().getRootTasks());
    }

    static void beforeRunning(HookContext context) throws HiveException {
        if (Settings.isOff(context.getConf()) || compilation(context).getExplainAnalyze() != null) {
            return;
        }
        List<Insert> inserts = Insert.all(context.getQueryPlan().getRootTasks(), new Tables());
        if (inserts.isEmpty()) {
            Adviser.beforeRunning(context);
            Splitter.beforeRunning(context);
        } else {
            new Balancer(context, inserts).balance();
        }
    }

    private static Context compilation(HookContext context) {
        return ((PrivateHookContext) context).getContext();
    }

    /** Every branch is decided on the plan and the limits as they were, before any is changed. */
    private void balance() {
        statement.restoreSettings(conf);
        statement.expected.clear();
        statement.ran = true;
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

    private String whyNotReshaped(Reading reading) {
        return !Settings.namesHook(conf, ConfVars.SEMANTIC_ANALYZER_HOOK) && reading.noShuffle == null
            ? "that needs " + Hooks.NAME + " in " + ConfVars.SEMANTIC_ANALYZER_HOOK.varname
            : ObjectUtils.firstNonNull(reading.noShuffle, statement.keepShape, statement.noReshape);
    }

    /** Whether one job merges small files, a dynamic insert's, and the session has not said how small. */
    private boolean mergesOnlyThis() {
        List<ConditionalResolverMergeFilesCtx> merges = Graph.merges(context.getQueryPlan().getRootTasks());
        return merges.size() == 1 && inserts.size() == 1 && merges.get(0).getDPCtx() != null
            && !Settings.isSetByUser(conf, Vars.MERGE_UNDER);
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
                    insert.table().getFullyQualifiedName(), insert.reducers(), isReshaped(), e);
            }
            nanos += System.nanoTime() - start;
        }

        private boolean isReshaped() {
            return replaced != null || statement.unsorted != null || statement.isSplit();
        }

        void decide() throws Exception {
            if (consultation == null) {
                consultation = new Consultation(conf, new Settings(conf), context.getInputs());
            }
            reading = new Reading(insert, conf);
            String noReshape = whyNotReshaped(reading);
            boolean merges = mergesOnlyThis();
            reply = consultation.ask(reading, (request, json) -> {
                request.put("explain", explain);
                json.put("no_reshape", noReshape).put("shape_changed", isReshaped())
                    .set("replaced_plan", replaced);
                json.put("may_unsort", statement.mayUnsort).put("merges", merges)
                    .set("unsorted", statement.unsorted);
                Splitter.describe(request, context, reading);
                Adviser.describe(request, context, reading);
            });
        }

        /** Rows would be at stake, so the library's answer is checked against the plan once more. */
        private void route(Changes changes, int reducers, JsonNode routing) throws SerDeException {
            boolean spreads = routing.findValues("shares").stream().anyMatch(shares -> shares.size() > 1);
            if (spreads && !reading.maySpread() || routing.has("cutting") && reading.noCut != null) {
                throw new IllegalStateException("the routing cuts rows that must stay together");
            }
            changes.route(reading.shuffle, reducers, routing,
                routing.has("cutting") ? compilation(context).getMRTmpPath() : null);
        }

        void apply() throws Exception {
            JsonNode wanted = reply.path("changes");
            Changes changes = new Changes(conf, insert);
            changes.raiseLimits(wanted.path("limits"));
            if (wanted.has("routing")) {
                route(changes, wanted.path("reducers").asInt(), wanted.get("routing"));
            }
            if ((wanted.has("routing") || replaced != null) && reading.shuffle != null
                && !reading.shuffle.sortsFiles) {
                changes.keepOrder();
            }
            if (wanted.has("skip_merge")) {
                changes.set(Vars.MERGE_UNDER.varname, "0");
            }
            boolean audited = reply.has("predicted") && !explain
                && Settings.namesHook(conf, Vars.POST_EXEC_HOOKS);
            Path tallies = audited && (wanted.has("routing") || replaced != null || wanted.has("unsort"))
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
