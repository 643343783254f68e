package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.edit.Edits;
import ballast.bridge.edit.Overrides;
import ballast.bridge.host.Decider;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Syntax;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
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
    private static final String HOOKS = "hive.semantic.analyzer.hook";

    private final HiveSemanticAnalyzerHookContext context;
    private final HiveConf conf;
    private final Statement statement;
    private final ASTNode tree;
    private final ASTNode query;

    Analyzer(HiveSemanticAnalyzerHookContext context, ASTNode tree) throws Exception {
        this.context = context;
        this.tree = tree;
        conf = (HiveConf) context.getConf();
        query = Syntax.explained(tree);
        CompileLock.awaitSession(conf);
        statement = Statement.begin(conf);
    }

    /** For a statement that may be about to fail. Nobody is authorized yet, so only its text is sent. */
    void warn() throws Exception {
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
        if (off) { // Hive's own error is about to say as much
            consultation.request.putPOJO("partitioned", CompileLock.outside(conf, () -> targets(false))
                .stream().map(Table::getFullyQualifiedName).toArray());
        }
        Decider.ask(consultation.request).path("decisions").forEach(one -> Log.decision(one, start));
    }

    void shape() {
        try {
            if (!Syntax.targets(query).isEmpty() && !Settings.isOff(conf)
                && Settings.namesHook(conf, "hive.exec.pre.hooks")) {
                String[] hooks = conf.getTrimmedStrings(HOOKS);
                Trouble.unless(Syntax.children(tree).stream().noneMatch(
                    word -> Syntax.kind(word).equals("KW_ANALYZE")),
                    "EXPLAIN ANALYZE runs the original text");
                Trouble.unless(!statement.again, "Hive is compiling the statement a second time");
                Trouble.unless(hooks[hooks.length - 1].equals(Hooks.NAME),
                    "another hook follows Ballast's in " + HOOKS + ", and might change the statement");
                JsonNode reply = CompileLock.outside(conf, this::consult);
                new Edits(conf, statement.overrides).apply(reply.path("edits"), query);
                statement.shaping = reply;
            }
        } catch (Throwable e) { // most often the statement's own fault, which Hive is about to report
            statement.noTrial = (e instanceof Trouble ? "" : "the analyzer hook failed: ")
            + Trouble.describe(e);
        }
    }

    private List<Table> targets(boolean staticToo) throws HiveException {
        List<Table> tables = new ArrayList<>();
        for (ASTNode name : Syntax.targets(query, staticToo)) {
            tables.add(Syntax.table(context.getHive(), name));
        }
        tables.removeIf(table -> table == null || !staticToo && !table.isPartitioned());
        return tables;
    }

    /** Spares a statement its trials where its tables alone show that the library will leave it be. */
    private void screen(Settings settings) throws Exception {
        boolean wanted = false;
        for (Table table : targets(false)) {
            wanted |= !settings.excludes(table);
        }
        Trouble.unless(wanted, "it writes no table that Ballast may change");
        long bytes = 0;
        for (ASTNode reference : Syntax.find(query, "TOK_TABREF")) {
            Table table = Syntax.table(context.getHive(), (ASTNode) reference.getChild(0)); // null for a CTE
            long size = table == null ? 0 : NumberUtils.toLong(table.getProperty(StatsSetupConst.TOTAL_SIZE));
            if (table != null && (size <= 0 || table.isPartitioned())) {
                return;
            }
            bytes += size;
        }
        Trouble.unless(bytes >= settings.minBytes, "its tables were recorded as under ballast.min.bytes");
    }

    /** It may use half of the statement's time, since routing comes later and matters more. */
    private JsonNode consult() throws Exception {
        Settings settings = new Settings(conf);
        screen(settings);
        Consultation consultation =
            new Consultation("analyzer", conf, statement, settings, settings.timeoutMillis / 2);
        consultation.addText(context.getCommand());
        JsonNode reply = consultation.ask(() -> { });
        if (!reply.has("try")) {
            return reply;
        }
        UsersFunctions.refuse(context, query);
        Trial stock = new Trial(context, query, reply.at("/try/edits"));
        consultation.request.put("optimized", stock.optimized);
        reply = consultation.ask(stock.plan, stock.conf, stock.inputs);
        while (reply.has("try") || reply.has("authorize")) {
            if (reply.has("authorize")) {
                stock.authorize();
                consultation.request.put("authorized", true);
            } else {
                prove(reply.get("try"), consultation.request.putObject("trial"));
            }
            reply = consultation.ask(() -> { });
        }
        return reply;
    }

    /** The edits that follow compilation are rehearsed too, while the shape can still be kept. */
    private void prove(JsonNode wanted, ObjectNode json) {
        try {
            Trial trial = new Trial(context, query, wanted.get("edits"));
            trial.plan.describe(json.put("optimized", trial.optimized).putObject("plan"), trial.conf, null);
            for (JsonNode step : wanted.path("after")) {
                new Edits(trial.conf, new Overrides()).apply(step.get("edits"), trial.plan, null);
            }
        } catch (Exception | LinkageError e) {
            json.put("failure", Trouble.describe(e));
        }
    }

    /** This runs under the compile lock, and asks nothing of anyone. */
    static void afterCompiling(HiveConf conf, Statement statement, List<Task<?>> roots) throws Exception {
        statement.overrides.restore(conf);
        for (JsonNode step : statement.shaping.path("after")) {
            Edits edits = new Edits(conf, statement.overrides);
            try {
                edits.apply(step.get("edits"), new Plan(roots, null, statement.tables), null);
            } catch (Exception | LinkageError e) {
                if (!step.has("otherwise")) {
                    throw e;
                }
                Trouble.trace(e);
                if (step.get("otherwise").size() > 0) {
                    edits.apply(step.get("otherwise"), new Plan(roots, null, statement.tables), null);
                }
            }
        }
    }
}
