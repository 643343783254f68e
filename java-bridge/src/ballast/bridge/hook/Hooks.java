package ballast.bridge.hook;

import ballast.bridge.base.TaskJar;
import ballast.bridge.base.Trouble;
import ballast.bridge.base.Warming;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * What BallastHook does in each of its four places.
 *
 * <p>Hive fails a statement whose hook throws, and on another Hive what is thrown may be a
 * {@link LinkageError}. So this class does nothing but call others and catch everything, save
 * where the statement cannot go on: without the compile lock, or without a plan that is safe.
 */
public final class Hooks implements ExecuteWithHookContext, HiveSemanticAnalyzerHook {
    static final String NAME = "ballast.hive.BallastHook";

    public Hooks() {
        TaskJar.obstacle(); // the first call records the jar's size and date
        attempt(Warming::start);
    }

    private static void attempt(Step step) {
        try {
            step.run();
        } catch (Throwable e) {
            Trouble.trace(e);
        }
    }

    @Override
    public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree)
        throws SemanticException {
        long start = System.nanoTime();
        try {
            Analyzer analyzer = new Analyzer(context, tree);
            analyzer.warn();
            analyzer.shape();
            Meter.add("hook_calls", 1);
            Meter.time(Statement.of(context.getConf()), start);
        } catch (CompileLock.Lost e) {
            throw new SemanticException(e.getMessage());
        } catch (Throwable e) {
            Trouble.trace(e);
        }
        return tree;
    }

    @Override
    public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> roots) {
        long start = System.nanoTime();
        attempt(() -> {
            Statement statement = Statement.of(context.getConf());
            Analyzer.afterCompiling((HiveConf) context.getConf(), statement, roots);
            Meter.time(statement, start);
        });
    }

    @Override
    public void run(HookContext context) throws Exception {
        long start = System.nanoTime();
        if (context.getHookType() == HookContext.HookType.PRE_EXEC_HOOK
            && Statement.of(context.getConf()).definitions != null) {
            Recompilation.ifSpoilt(context, Statement.of(context.getConf()));
        }
        attempt(() -> {
            Statement statement = Statement.of(context.getConf());
            boolean after = context.getHookType() == HookContext.HookType.POST_EXEC_HOOK;
            if (after) {
                Statement.end(context.getConf());
                attempt(() -> Auditor.afterRunning(context, statement));
            } else if (context.getHookType() == HookContext.HookType.PRE_EXEC_HOOK) {
                attempt(() -> Launcher.beforeRunning(context, statement));
            } else {
                attempt(() -> Auditor.afterFailing(context, statement));
            }
            Meter.add("hook_calls", 1);
            Meter.time(statement, start);
            Meter.summarize(context.getConf(), statement, after);
        });
    }
}
