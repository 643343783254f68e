package ballast.hive;

import ballast.plan.Reading;
import ballast.version.Tokens;
import ballast.version.Vars;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.PrivateHookContext;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/**
 * Writes the "advice" section of a request: facts for the library's rules, and no judgement. Nothing
 * is thrown from here, so that a fault in advice costs no statement its routing.
 */
final class Adviser {
    private static final List<String> OPERATIONS = Arrays.asList("QUERY", "EXPLAIN", "CREATETABLE_AS_SELECT");
    /** Those that some rule reads. */
    private static final List<ConfVars> SETTINGS = Arrays.asList(ConfVars.HIVE_EXECUTION_ENGINE,
        Vars.DYNAMIC_PARTITIONING, Vars.DYNAMIC_PARTITIONING_MODE, Vars.EXEC_PARALLEL,
        Vars.CONVERT_JOIN, ConfVars.HIVE_CONVERT_JOIN_BUCKET_MAPJOIN_TEZ,
        Vars.MAP_JOIN_BYTES, Vars.COLUMN_STATISTICS,
        ConfVars.HIVE_DISABLE_UNSAFE_EXTERNALTABLE_OPERATIONS, Vars.INPUT_FORMAT);

    private Adviser() {
    }

    static void beforeCompiling(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
        try {
            ASTNode statement = Syntax.explained(tree);
            if ((statement.getType() == Tokens.TOK_CREATETABLE || !Syntax.inserts(statement).isEmpty())
                && !Settings.isOff(context.getConf())) {
                AdviceFailure.consider(context, statement);
            }
        } catch (Throwable e) {
            Log.trace(e);
        }
    }

    /** For a statement with no dynamic-partition insert. */
    static void beforeRunning(HookContext context) {
        try {
            if (OPERATIONS.contains(context.getOperationName())) {
                comment(context, new AdvicePlan(context));
            }
        } catch (Throwable e) {
            Log.trace(e);
        }
    }

    private static void comment(HookContext context, AdvicePlan plan) throws Exception {
        if (plan.scans.isEmpty() || plan.changesRows) {
            return;
        }
        if (plan.bytes() < Settings.minBytes(context.getConf())) {
            return;
        }
        Settings settings = new Settings(context.getConf());
        Table target = plan.target();
        Table table = target != null ? target
            : Collections.max(plan.scans, Comparator.comparingLong(AdviceScan::bytes)).table;
        Log.reply(new Consultation(context.getConf(), settings, context.getInputs())
            .ask(table, Collections.emptyList(), (request, insert) -> {
                insert.put("input_bytes", plan.bytes()).put("temporary", table.isTemporary())
                    .put("buckets", table.getBucketCols().isEmpty() ? 0 : table.getNumBuckets());
                describe(newSection(request, context.getConf()), context, plan, target);
            }));
    }

    /** Adds to an insert's request. */
    static void describe(ObjectNode request, HookContext context, Reading reading) {
        try {
            HiveConf conf = context.getConf();
            ObjectNode json = newSection(request, conf);
            AdviceSyntax syntax = describe(json, context, new AdvicePlan(context), reading.insert.table());
            if (syntax != null && !syntax.readsClock()) {
                AdvicePlan.constantKeys(reading, conf.getVar(Vars.DEFAULT_PARTITION))
                    .forEach(json.putArray("constant_keys")::add);
                json.put("appends", syntax.appendsTo(reading.insert.table()));
            }
        } catch (Throwable e) {
            request.remove("advice");
            Log.trace(e);
        }
    }

    static ObjectNode newSection(ObjectNode request, HiveConf conf) {
        ObjectNode json = request.putObject("advice")
            .put("split_bytes", conf.getLongVar(Vars.SPLIT_BYTES));
        ObjectNode settings = json.putObject("settings");
        SETTINGS.forEach(name -> settings.put(name.varname, HiveConf.getVarWithoutType(conf, name).trim()));
        return json;
    }

    /** {@code target} may be null. So is the result, for a statement that is too long to parse again. */
    private static AdviceSyntax describe(ObjectNode json, HookContext context, AdvicePlan plan, Table target)
        throws Exception {
        String command = ((PrivateHookContext) context).getContext().getCmd();
        AdviceText text = AdviceText.of(command, context.getConf());
        AdviceSyntax syntax = text == null ? null : new AdviceSyntax(text);
        ArrayNode scans = json.putArray("scans");
        for (AdviceScan scan : plan.scans) {
            ObjectNode entry = scans.addObject();
            scan.describe(entry);
            if (syntax != null) {
                syntax.reference(entry, scan.table);
            }
        }
        plan.describeJoins(json.putArray("joins"));
        json.put("independent_stages", plan.independentStages());
        if (target != null) {
            ArrayNode columns = json.putObject("target").put("copies", plan.copiesInto(target))
                .put("columnar", AdviceScan.isColumnar(target)).putArray("columns");
            target.getCols().forEach(column -> columns.add(column.getName()));
        }
        if (syntax != null) {
            ASTNode clause = target == null ? null : syntax.clauseOf(target);
            json.put("text", text.text);
            syntax.query(json);
            syntax.select(json, clause, plan.tables());
            syntax.randomDistributions(json, clause);
        }
        return syntax;
    }
}
