package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.locks.Lock;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryPlan;
import org.apache.hadoop.hive.ql.exec.AbstractFileMergeOperator;
import org.apache.hadoop.hive.ql.exec.TaskFactory;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.PrivateHookContext;
import org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
import org.apache.hadoop.hive.ql.lockmgr.HiveTxnManager;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContextImpl;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticAnalyzerFactory;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Undoes the analyzer hook's changes. A new shape is safe only as it was tried, and with the edits that
 * follow compilation. Where the real plan turns out otherwise, this compiles the user's own text with the
 * user's own settings, and puts that plan in the changed one's place. Nothing has run yet, and the
 * statement's transaction and locks serve both plans.
 */
final class Recompilation {
    /** The name of QueryPlan's field that has its sinks into transactional tables. */
    private static final String WRITES = "acidSinks";

    private final HookContext hook;
    private final HiveConf conf;
    private final Context owner;

    private Recompilation(HookContext hook) {
        this.hook = hook;
        conf = hook.getConf();
        owner = ((PrivateHookContext) hook).getContext();
    }

    /**
     * Replaces the plan if its shape must not run. If this throws, the statement must fail, as it would if
     * Hive itself compiled it now.
     */
    static void ifSpoilt(HookContext hook, Statement statement) throws Exception {
        Definitions compiled = new Definitions(hook.getInputs(), hook.getOutputs());
        if (!compiled.areAs(statement.definitions)) {
            statement.spoilt = Definitions.CHANGED;
        }
        if (statement.spoilt != null) {
            statement.overrides.restore(hook.getConf());
            new Recompilation(hook).replacePlan(compiled);
            statement.shaping = MissingNode.getInstance();
        }
        statement.definitions = null; // a second run of the same plan has added to its outputs
    }

    private void replacePlan(Definitions locked) throws Exception {
        QueryPlan plan = hook.getQueryPlan();
        takeBackNumbers(plan);
        BaseSemanticAnalyzer analyzer;
        Lock lock = CompileLock.take(conf);
        try {
            analyzer = compile();
        } catch (RuntimeException | SemanticException e) {
            if (!e.getClass().getSimpleName().equals("ReCompileException")) {
                throw e;
            }
            conf.setBoolean("hive.cbo.enable", false); // which is how Hive 4 asks for this
            analyzer = compile();
        } finally {
            lock.unlock();
        }
        Dialect.authorize(analyzer, owner.getCmd());
        Trouble.unless(new Definitions(analyzer.getAllInputs(), analyzer.getAllOutputs()).areLockedBy(locked),
            "its tables are no longer those that Hive has locked. Nothing was written");
        numberWrites(new ArrayList<>(analyzer.getAcidFileSinks()));
        FieldUtils.writeField(plan, WRITES, analyzer.getAcidFileSinks(), true);
        plan.setIdToTableNameMap(analyzer.getIdToTableNameMap());
        plan.setRootTasks(new ArrayList<>(analyzer.getAllRootTasks()));
    }

    private BaseSemanticAnalyzer compile() throws Exception {
        Context context = new Context(conf);
        Dialect.adopt(owner, context);
        context.setCmd(owner.getCmd());
        context.setHDFSCleanup(true);
        context.setHiveTxnManager(owner.getHiveTxnManager());
        context.setStatsSource(owner.getStatsSource());
        hook.getQueryState().getLineageState().clear();
        TaskFactory.resetId();
        ASTNode tree = ParseUtils.parse(owner.getCmd(), context);
        BaseSemanticAnalyzer analyzer = SemanticAnalyzerFactory.get(hook.getQueryState(), tree);
        analyzer.analyze(tree, context);
        runOtherHooks(analyzer);
        analyzer.validate();
        // Hive looks here for the locks on moving files.
        owner.getLoadTableOutputMap().putAll(context.getLoadTableOutputMap());
        return analyzer;
    }

    /**
     * Runs the other analyzer hooks again: what they checked or changed in the old plan, they must in this
     * one.
     */
    private void runOtherHooks(BaseSemanticAnalyzer analyzer) throws Exception {
        HiveSemanticAnalyzerHookContext context = new HiveSemanticAnalyzerHookContextImpl();
        context.setConf(conf);
        context.setUserName(SessionState.get().getUserName());
        context.setIpAddress(SessionState.get().getUserIpAddress());
        context.setCommand(owner.getCmd());
        context.setHiveOperation(hook.getQueryState().getHiveOperation());
        context.update(analyzer);
        for (String name : conf.getTrimmedStrings(Analyzer.HOOKS)) {
            if (!name.equals(Hooks.NAME)) {
                Class.forName(name, true, Utilities.getSessionSpecifiedClassLoader())
                    .asSubclass(HiveSemanticAnalyzerHook.class).getDeclaredConstructor().newInstance()
                    .postAnalyze(context, analyzer.getAllRootTasks());
            }
        }
    }

    /**
     * Winds back the transaction's statement ids. The old plan's writes never happen, so the new plan's get
     * their ids, and their folders get the same names.
     */
    private void takeBackNumbers(QueryPlan plan) throws IllegalAccessException {
        OptionalInt first = ((Collection<?>) FieldUtils.readField(plan, WRITES, true)).stream()
            .mapToInt(sink -> ((FileSinkDesc) sink).getStatementId()).min();
        if (first.isPresent() && owner.getHiveTxnManager() instanceof DbTxnManager) {
            FieldUtils.writeField(owner.getHiveTxnManager(), "stmtId", first.getAsInt(), true);
        }
    }

    /** Gives the new plan's writes their ids, as Hive did for the old plan's when it took the locks. */
    private void numberWrites(List<FileSinkDesc> sinks) throws Exception {
        HiveTxnManager transaction = owner.getHiveTxnManager();
        sinks.sort(Comparator.comparing(sink -> sink.getDirName().toString()));
        for (FileSinkDesc sink : sinks) {
            boolean union =
                sink.getDirName().toString().contains(AbstractFileMergeOperator.UNION_SUDBIR_PREFIX);
            Trouble.unless(!(union && sink.getInsertOverwrite() && sink.isFullAcidTable()),
                "Hive does not overwrite a full ACID table from this UNION ALL. Nothing was written");
            String[] name = sink.getTableInfo().getTableName().split("\\.");
            sink.setTableWriteId(transaction.getTableWriteId(name[0], name[1]));
        }
        Dialect.numberWrites(sinks, transaction, conf);
    }
}
