package ballast.hive;

import ballast.host.Host;
import ballast.host.Trouble;
import ballast.plan.CounterLimit;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.version.Tokens;
import ballast.version.Vars;
import ballast.version.Version;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/**
 * The analyzer hook: gives a plan Hive's sorted shuffle, where the library finds that worthwhile.
 * That cannot be taken back, so a second trial proves the new plan before the real compilation.
 */
final class Reshaper {
    private static final ConfVars SORTING = Version.DIALECT.sortSetting();
    private static final String ALWAYS = Version.DIALECT.sortAlways();

    private final HiveSemanticAnalyzerHookContext context;
    private final HiveConf conf;
    private final ASTNode query;
    /** As {@link Statement#replaced}. */
    private final Map<Integer, ObjectNode> replaced = new HashMap<>();
    /** The places, among the query's children, of the clauses that lose their DISTRIBUTE BY. */
    private final Map<Integer, Integer> dropped = new HashMap<>();

    private Reshaper(HiveSemanticAnalyzerHookContext context, ASTNode query) {
        this.context = context;
        this.query = query;
        conf = (HiveConf) context.getConf();
    }

    /** Null, or why no trial could show what the real compilation will give. */
    static String whyKeepShape(HiveConf conf, ASTNode tree, boolean again) {
        String[] hooks = conf.getTrimmedStrings(ConfVars.SEMANTIC_ANALYZER_HOOK.varname);
        return Syntax.isExplainAnalyze(tree) ? "EXPLAIN ANALYZE runs the original text"
            : again ? "Hive is compiling the statement a second time"
            : !hooks[hooks.length - 1].equals(Hooks.NAME) ? "another hook follows Ballast's in "
                + ConfVars.SEMANTIC_ANALYZER_HOOK.varname + ", and might change the statement" : null;
    }

    static void beforeCompiling(HiveSemanticAnalyzerHookContext context, ASTNode query) {
        Statement statement = Statement.of(context.getConf());
        try {
            statement.noReshape = new Reshaper(context, query).reshape(statement);
        } catch (Throwable e) { // most often the statement's own fault, which Hive is about to report
            statement.noReshape = "the analyzer hook failed: " + Trouble.describe(e);
        }
    }

    /** Returns null, or why a change that might gain was not made. */
    private String reshape(Statement statement) throws Exception {
        boolean sortsAlways = Version.DIALECT.sortsAlways(conf);
        if (!sortsAlways && Settings.isSetByUser(conf, SORTING)) {
            return "the session sets " + SORTING.varname;
        }
        Settings settings = new Settings(conf);
        if (sortsAlways && !Syntax.distributes(query) || !writesPartitions(settings)
            || isSurelySmall(settings)) {
            return null;
        }
        String untried = UsersFunctions.obstacle(context, query);
        if (untried != null) {
            return untried;
        }
        String[] text = {null};
        Trial stock = new Trial(conf, context.getCommand(), copy -> { },
            tree -> text[0] = tree.toStringTree());
        if (!text[0].equals(query.toStringTree())) {
            return "another hook rewrites the statement";
        }
        if (Unsorter.isCandidate(stock, query, conf)) {
            Unsorter.consider(stock, context.getCommand(), settings, statement, conf);
            return null;
        }
        String obstacle = consult(stock, settings);
        if (replaced.isEmpty()) {
            return obstacle;
        }
        obstacle = prove(stock);
        if (obstacle == null) {
            statement.replaced.putAll(replaced);
            forced(stock).forEach((name, value) -> statement.set(conf, name, value));
            dropDistribution(query);
        }
        return obstacle;
    }

    /** False where no trial is needed to see that Ballast will leave the statement alone. */
    static boolean mayMatter(HiveSemanticAnalyzerHookContext context, ASTNode query, Settings settings)
        throws HiveException, IOException, Trouble {
        Reshaper reshaper = new Reshaper(context, query);
        return reshaper.writesPartitions(settings) && !reshaper.isSurelySmall(settings);
    }

    private boolean writesPartitions(Settings settings) throws HiveException, IOException, Trouble {
        for (ASTNode insert : Syntax.inserts(query)) {
            Table table = Syntax.table(context, (ASTNode) Syntax.target(insert).getChild(0));
            if (table != null && table.isPartitioned() && !settings.excludes(table)) {
                return true;
            }
        }
        return false;
    }

    /** Spares a small statement the trial, where the sizes of whole tables show that it is small. */
    private boolean isSurelySmall(Settings settings) throws HiveException {
        long bytes = 0;
        for (ASTNode reference : Syntax.find(query, Tokens.TOK_TABREF)) {
            Table table = Syntax.table(context, (ASTNode) reference.getChild(0)); // null for a CTE's name
            long size = table == null ? 0
                : NumberUtils.toLong(table.getProperty(StatsSetupConst.TOTAL_SIZE));
            if (table != null && (size <= 0 || table.isPartitioned())) {
                return false;
            }
            bytes += size;
        }
        return bytes < settings.minBytes;
    }

    private String consult(Trial stock, Settings settings) throws Exception {
        Consultation consultation = new Consultation(stock.conf, settings, stock.inputs);
        String obstacle = null;
        for (int i = 0; i < stock.readings.size(); i++) {
            Reading reading = stock.readings.get(i);
            ASTNode clause = distribution(reading.insert);
            if (clause == null && reading.shape == Insert.Shape.DISTRIBUTED) {
                obstacle = "only a DISTRIBUTE BY of just the partition keys, on the insert itself "
                    + "and with no SORT BY or LIMIT, can be replaced";
            }
            Insert.Shape shape = clause == null ? reading.shape : Insert.Shape.DISTRIBUTED;
            if (shape == Insert.Shape.SORTED || clause == null && shape == Insert.Shape.DISTRIBUTED
                || reading.noShuffle != null) {
                continue;
            }
            JsonNode reply = ask(consultation, reading, shape, false);
            if (reply.at("/changes/confirm").asBoolean()) {
                stock.authorize();
                reply = ask(consultation, reading, shape, true);
            }
            if (reply.at("/changes/reshape").asBoolean()) {
                replaced.put(i, Host.JSON.createObjectNode().put("shape", shape.word)
                    .put("reducers", reading.insert.reducers())
                    .put("cause", reply.at("/record/cause").asText())
                    .put("reason", reply.at("/record/reason").asText())
                    .set("changes", reply.get("changes")));
                if (clause != null) {
                    dropped.put(clause.getParent().getChildIndex(), clause.getChildIndex());
                }
            }
        }
        return obstacle;
    }

    private static JsonNode ask(Consultation consultation, Reading reading, Insert.Shape shape,
                                boolean authorized) throws Exception {
        return consultation.ask(reading, (request, json) -> {
            request.put("compiling", true).put("authorized", authorized);
            ((ObjectNode) json.get("plan")).put("shape", shape.word);
        });
    }

    /** Only for a table that one clause alone writes, so that clause and insert surely match. */
    private ASTNode distribution(Insert insert) throws HiveException {
        List<ASTNode> clauses = new ArrayList<>();
        for (ASTNode clause : Syntax.inserts(query)) {
            String name = Syntax.qualified((ASTNode) Syntax.target(clause).getChild(0));
            if (name.equalsIgnoreCase(insert.table().getFullyQualifiedName())) {
                clauses.add(clause);
            }
        }
        return clauses.size() != 1 ? null
            : Syntax.distributionByKeys(clauses.get(0), insert);
    }

    /** Tokens are not touched, so masking, which parses the text again, finds what it expects. */
    private void dropDistribution(ASTNode tree) {
        dropped.forEach((clause, child) -> tree.getChild(clause).deleteChild(child));
    }

    /** The settings to compile with. A dropped clause must not change the {@link Planners planner}. */
    private Map<String, String> forced(Trial stock) {
        Map<String, String> settings = new HashMap<>(Collections.singletonMap(SORTING.varname, ALWAYS));
        if (!dropped.isEmpty() && !stock.optimized) {
            settings.put(ConfVars.HIVE_CBO_ENABLED.varname, "false");
        }
        if (!Version.DIALECT.sortKeepsColumnStatistics()) {
            settings.put(Vars.COLUMN_STATISTICS.varname, "false");
        }
        return settings;
    }

    private String prove(Trial stock) throws Exception {
        int[] sorts = {0};
        Trial sorted = new Trial(conf, context.getCommand(), copy -> forced(stock).forEach(copy::set),
            tree -> {
                dropDistribution(tree);
                sorts[0] = Syntax.countSorts(tree);
            });
        // Hive's sorted shuffle drops a sort by expressions, and gives all columns one direction.
        if (sorts[0] > 0) {
            return "that shuffle might not keep the order that the statement asks for";
        }
        if (sorted.optimized != stock.optimized) {
            return "Hive would then use its other planner";
        }
        if (sorted.readings.size() != stock.readings.size()) {
            return "Hive then plans other branches";
        }
        if (!CounterLimit.allows(sorted.roots, conf)) {
            return "the job could then pass its limit on counters";
        }
        for (int i = 0; i < stock.readings.size(); i++) {
            Reading after = sorted.readings.get(i);
            if (replaced.containsKey(i) && after.shuffle == null) {
                return "even then it could not be routed: " + after.noRoute;
            }
            String fault = Version.DIALECT.sortFault(after.insert.table());
            if (fault != null && !stock.readings.get(i).insert.isSorted()) {
                return fault;
            }
            if (replaced.containsKey(i) && Insert.hasUnion(after.insert.table())) {
                return Insert.UNION_FAULT;
            }
            // A vector holds an int in 64 bits and a float as a double, until a shuffle cuts them.
            if (!dropped.isEmpty() && stock.readings.get(i).insert.writersCompute()
                && !Planners.selectsPlainly(query, after)) {
                return "a computed column would be cast before the shuffle, not after, and might change";
            }
            if (!after.insert.fileOrder().equals(stock.readings.get(i).insert.fileOrder())) {
                return "that shuffle would not keep the directions, or the place of NULLs, of the SORTED BY";
            }
            if (!replaced.containsKey(i)
                && after.insert.isSorted() != stock.readings.get(i).insert.isSorted()) {
                return "that would also shuffle another branch, which is better without";
            }
        }
        for (Map.Entry<Integer, ObjectNode> one : replaced.entrySet()) {
            Folding.rehearse(sorted.conf, sorted.readings.get(one.getKey()).insert,
                one.getValue().get("changes"));
        }
        return null;
    }
}
