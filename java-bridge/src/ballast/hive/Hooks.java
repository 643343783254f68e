package ballast.hive;

import ballast.version.Vars;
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
 * What BallastHook does in each of its three places.
 *
 * <p>Hive fails a statement whose hook throws, and on another Hive what is thrown may be a
 * {@link LinkageError}. So this class does nothing but call others and catch everything.
 */
public final class Hooks implements ExecuteWithHookContext, HiveSemanticAnalyzerHook {
    static final String NAME = "ballast.hive.BallastHook";

    public Hooks() {
        TaskJar.obstacle(); // it notes the jar as it is now
    }

    @Override
    public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
        long start = System.nanoTime();
        ASTNode compiled = tree;
        try {
            HiveConf conf = (HiveConf) context.getConf();
            CompileLock.awaitSession(conf);
            boolean again = Statement.end(conf);
            Adviser.beforeCompiling(context, tree);
            if (!Syntax.inserts(Syntax.explained(tree)).isEmpty() && !Settings.isOff(conf)
                && Settings.namesHook(conf, Vars.PRE_EXEC_HOOKS)) {
                Statement statement = Statement.of(conf);
                statement.keepShape = Reshaper.whyKeepShape(conf, tree, again);
                compiled = statement.keepShape != null ? tree
                    : CompileLock.outside(conf, () -> shape(context, tree));
            }
        } catch (Throwable e) {
            Log.trace(e);
        }
        Meter.hook(context.getConf(), start);
        return compiled;
    }

    private static ASTNode shape(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
        ASTNode split = Splitter.beforeCompiling(context, tree);
        if (split == tree) {
            Reshaper.beforeCompiling(context, Syntax.explained(tree));
        }
        return split;
    }

    /** This runs under the compile lock, and asks nothing of anyone. */
    @Override
    public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> roots)
        throws SemanticException {
        long start = System.nanoTime();
        Splitter.afterCompiling(context, roots);
        Statement statement = Statement.find(context.getConf());
        if (statement != null && !statement.replaced.isEmpty()) {
            statement.restoreSettings(context.getConf());
            Folding.install((HiveConf) context.getConf(), statement, roots);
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
