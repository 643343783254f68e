package ballast.hive;

import java.util.List;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * What BallastHook does in each of its three places.
 *
 * <p>Hive fails a statement whose hook throws, and on another Hive what is thrown may be a
 * {@link LinkageError}. So this class does nothing but call others and catch everything.
 */
public final class Hooks implements ExecuteWithHookContext, HiveSemanticAnalyzerHook {
    static final String NAME = "ballast.hive.BallastHook";

    @Override
    public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
        long start = System.nanoTime();
        ASTNode compiled = tree;
        try {
            Adviser.beforeCompiling(context, tree);
            compiled = Splitter.beforeCompiling(context, tree);
            if (compiled == tree) {
                Reshaper.beforeCompiling(context, tree);
            }
        } catch (Throwable e) {
            Log.trace(e);
        }
        Meter.hook(context.getConf(), start);
        return compiled;
    }

    /** The one failure that is not swallowed: a reshaped plan is right only with its keys folded. */
    @Override
    public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> roots)
        throws SemanticException {
        long start = System.nanoTime();
        Splitter.afterCompiling(context, roots);
        Statement statement = Statement.find(context.getConf());
        if (statement != null && !statement.replaced.isEmpty()) {
            try {
                Reshaper.afterCompiling(context, statement, roots);
            } catch (Throwable e) {
                throw new SemanticException("Ballast changed this statement's shape and cannot vouch "
                    + "for the plan, so nothing was written. Run it with ballast.mode=off.", e);
            }
        }
        Meter.time(context.getConf(), start);
    }

    @Override
    public void run(HookContext context) {
        long start = System.nanoTime();
        try {
            if (context.getHookType() == HookContext.HookType.PRE_EXEC_HOOK) {
                Balancer.beforeRunning(context);
            } else if (context.getHookType() == HookContext.HookType.POST_EXEC_HOOK) {
                Auditor.afterRunning(context);
            }
        } catch (Throwable e) {
            Log.trace(e);
        }
        Meter.hook(context.getConf(), start);
        Meter.summarize(context);
    }
}
