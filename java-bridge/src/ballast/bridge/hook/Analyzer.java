package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.edit.Edits;
import ballast.bridge.host.Decider;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Syntax;
import ballast.bridge.read.Tables;
import ballast.bridge.rebuild.Overrides;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/**
 * The analyzer hook. A plan's shape can be changed only before it is compiled, and only a compiler can
 * tell what the shape would be. So this runs the {@linkplain Trial trials} that the library asks for,
 * and makes the edits that it settles on.
 */
final class Analyzer {
    static final String HOOKS = "hive.semantic.analyzer.hook";
    private static final String TRIAL = "a trial compilation";

    private final HiveSemanticAnalyzerHookContext context;
    private final HiveConf conf;
    private final Statement statement;
    private final ASTNode tree;
    private final ASTNode query;
    /** Only the thread of the trials may use these two, until it has answered. */
    private final Tables tables = new Tables();
    private Definitions definitions;

    Analyzer(HiveSemanticAnalyzerHookContext context, ASTNode tree) throws Exception {
        this.context = context;
        this.tree = tree;
        conf = (HiveConf) context.getConf();
        query = Syntax.explained(tree);
        CompileLock.awaitSession(conf);
        statement = Statement.begin(conf);
    }

    /**
     * Gives advice on a statement that Hive may be about to refuse. The user is not authorized yet, so the
     * library gets only its text.
     */
    void warn() throws CompileLock.Lost {
        try {
            warnIfSuspect();
        } catch (CompileLock.Lost e) {
            throw e;
        } catch (Throwable e) {
            Trouble.trace(e);
        }
    }

    private void warnIfSuspect() throws Exception {
        boolean off = !conf.getBoolean("hive.exec.dynamic.partition", true);
        boolean suspect = Syntax.kind(query).equals("TOK_CREATETABLE")
            ? !Syntax.find(query, "TOK_TABLEPARTCOLS").isEmpty() : !Syntax.targets(query).isEmpty()
            && (off || "strict".equalsIgnoreCase(conf.get("hive.exec.dynamic.partition.mode")));
        if (!suspect || Settings.isOff(conf) || conf.get("hive.query.id").equals(statement.warned)) {
            return;
        }
        long start = System.nanoTime();
        statement.warned = conf.get("hive.query.id");
        Consultation consultation = new Consultation("parsed", conf, statement, new Settings(conf), 0);
        consultation.addText(context.getCommand());
        if (off) { // this reveals no more than Hive's own error is about to
            consultation.request.putPOJO("partitioned", CompileLock.outside(conf, this::targets)
                .stream().map(Table::getFullyQualifiedName).toArray());
        }
        Decider.ask(consultation.request).path("decisions").forEach(one -> Log.decision(one, start));
    }

    /** Makes the edits that must come before compilation, or notes why the library was not asked. */
    void shape() throws CompileLock.Lost {
        try {
            if (!Syntax.targets(query).isEmpty() && !Settings.isOff(conf)
                && Settings.namesHook(conf, "hive.exec.pre.hooks")) {
                askAboutOutline();
                JsonNode reply = CompileLock.outside(conf, this::consult);
                new Edits(conf, statement.overrides).apply(reply.path("edits"), query);
                statement.shaping = reply;
                statement.tables = tables;
                statement.definitions = reply.path("after").size() > 0 ? definitions : null;
            }
        } catch (CompileLock.Lost e) {
            throw e;
        } catch (Throwable e) { // most often the statement's own fault, which Hive is about to report
            statement.noTrial = (ExceptionUtils.indexOfType(e, Trouble.class) >= 0 ? ""
                : "the analyzer hook failed: ") + Trouble.describe(e);
        }
    }

    /**
     * Throws the library's reason, if what is known at no cost rules a trial out (native/protocol/screen.c).
     * Such a statement keeps the compile lock, and is spared a call to the metastore and a second parse.
     */
    private void askAboutOutline() throws IOException, Trouble {
        String[] hooks = conf.getTrimmedStrings(HOOKS);
        ObjectNode request = Settings.newBriefRequest(conf, "analyzer");
        request.putObject("outline")
            .put("explain_analyze", Syntax.children(tree).stream().map(Syntax::kind)
                .anyMatch("KW_ANALYZE"::equals))
            .put("recompiled", statement.again)
            .put("hook_follows", !hooks[hooks.length - 1].equals(Hooks.NAME))
            .put("reads_tables", !Syntax.find(query, "TOK_TABREF").isEmpty());
        JsonNode reply = Decider.ask(request);
        Trouble.unless(!reply.has("error"), reply.path("error").asText());
        Trouble.unless(!reply.has("no_trial"), reply.path("no_trial").asText());
    }

    /** The tables that the statement writes, of those that are partitioned. */
    private List<Table> targets() throws HiveException {
        List<Table> found = new ArrayList<>();
        for (ASTNode name : Syntax.targets(query)) {
            found.add(Syntax.table(context.getHive(), name));
        }
        found.removeIf(table -> table == null || !table.isPartitioned());
        return found;
    }

    /**
     * Has the library decide, with any trials. That may take only half of the statement's time, since routing
     * comes later and matters more.
     */
    private JsonNode consult() throws Exception {
        long start = System.nanoTime();
        Settings settings = new Settings(conf);
        List<String> names =
            targets().stream().map(Table::getFullyQualifiedName).collect(Collectors.toList());
        Trouble.unless(settings.allowsAny(names), "it writes no table that Ballast may change");
        // Looks the tables up on this thread: Hive is about to ask the same, and the statement's own client
        // needs no new connection.
        Sources sources = new Sources(context.getHive(), query);
        Consultation consultation =
            new Consultation("analyzer", conf, statement, settings, settings.timeoutMillis / 2);
        String spelling = query.toStringTree();
        statement.waitedNanos += System.nanoTime() - start;
        return consultation.within(() -> {
            sources.describe(consultation.request.putArray("sources"), conf);
            consultation.addText(context.getCommand());
            JsonNode reply = consultation.ask();
            return reply.has("try") ? runTrials(consultation, spelling, reply.get("try")) : reply;
        });
    }

    private JsonNode runTrials(Consultation consultation, String spelling, JsonNode first) throws Exception {
        consultation.awaits(TRIAL);
        UsersFunctions.refuse(context, query);
        Trial stock = new Trial(context, spelling, first.path("edits"), tables);
        definitions = stock.definitions;
        consultation.request.put("optimized", stock.optimized);
        JsonNode reply = consultation.about(stock.plan, stock.conf, stock.inputs).call();
        while (reply.has("try") || reply.has("authorize")) {
            consultation.awaits(TRIAL);
            if (reply.has("authorize")) {
                stock.authorize();
                consultation.request.put("authorized", true);
            } else {
                prove(spelling, reply.get("try"), consultation.request.putObject("trial"));
            }
            reply = consultation.ask();
        }
        return reply;
    }

    /**
     * Compiles a trial with the wanted edits, and describes it in {@code json}. The edits that follow
     * compilation are tried on it too, while there is still time to leave the statement as it is.
     */
    private void prove(String spelling, JsonNode wanted, ObjectNode json) throws InterruptedException {
        try {
            Trial trial = new Trial(context, spelling, wanted.get("edits"), tables);
            Trouble.unless(trial.definitions.areAs(definitions), Definitions.CHANGED);
            trial.plan.describe(json.put("optimized", trial.optimized).putObject("plan"), null);
            new Edits(trial.conf, new Overrides()).apply(Edits.ofSteps(wanted.path("after")), trial.plan,
                null);
        } catch (InterruptedException | CancellationException e) {
            throw e;
        } catch (Exception | LinkageError e) {
            json.put("failure", Trouble.describe(e));
        }
    }

    /**
     * Makes the edits that a new shape needs to be safe. If they fail, {@link Recompilation} replaces the
     * plan. This runs under the compile lock, so it calls no other service.
     */
    static void afterCompiling(HiveConf conf, Statement statement, List<Task<?>> roots) {
        try {
            statement.overrides.restore(conf);
            List<JsonNode> edits = Edits.ofSteps(statement.shaping.path("after"));
            if (!edits.isEmpty()) {
                Plan plan = new Plan(roots, null, statement.tables);
                new Edits(conf, statement.overrides).apply(edits, plan, null);
            }
        } catch (Throwable e) {
            statement.spoilt = "the compiled plan was not the one that was tried: " + Trouble.describe(e);
        }
    }
}
