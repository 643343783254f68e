package ballast.hive;

import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.slf4j.LoggerFactory;

/**
 * The one class that an admin names. In {@code hive.exec.pre.hooks} it routes; in
 * {@code hive.semantic.analyzer.hook} too, it may change a plan's shape; in
 * {@code hive.exec.post.hooks} too, it logs what really happened and learns from it; in
 * {@code hive.exec.failure.hooks} too, it learns from failures.
 *
 * <p>A jar that only {@code hive.aux.jars.path} names is loaded again for each session, and a JVM
 * gives a native library to one class loader. So every copy of this class hands its calls to the
 * JVM's one {@code Hooks}.
 */
public final class BallastHook implements ExecuteWithHookContext, HiveSemanticAnalyzerHook {
    /** Null if it could not be loaded, and Ballast then does nothing. */
    private static final Object HOOKS = findHooks();

    private static Object findHooks() {
        try {
            ClassLoader hive = HookContext.class.getClassLoader();
            return BallastHook.class.getClassLoader() == hive ? newHooks(hive) : share(hive);
        } catch (Throwable e) {
            LoggerFactory.getLogger(BallastHook.class).warn("Ballast cannot start, and does nothing", e);
            return null;
        }
    }

    private static Object newHooks(ClassLoader loader) throws ReflectiveOperationException {
        return Bridge.make(loader, "hook.Hooks");
    }

    /** The platform's registry of beans is the one place that all class loaders see. */
    private static Object share(ClassLoader hive) throws JMException, ReflectiveOperationException {
        MBeanServer registry = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("ballast:type=Hooks");
        synchronized (registry) {
            if (!registry.isRegistered(name)) {
                URL[] jar = {BallastHook.class.getProtectionDomain().getCodeSource().getLocation()};
                Object hooks = newHooks(new URLClassLoader(jar, hive));
                Supplier<Object> bean = () -> hooks;
                registry.registerMBean(new StandardMBean(bean, Supplier.class), name);
            }
        }
        return registry.invoke(name, "get", null, null);
    }

    @Override
    public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode tree)
        throws SemanticException {
        return HOOKS == null ? tree : ((HiveSemanticAnalyzerHook) HOOKS).preAnalyze(context, tree);
    }

    @Override
    public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> roots)
        throws SemanticException {
        if (HOOKS != null) {
            ((HiveSemanticAnalyzerHook) HOOKS).postAnalyze(context, roots);
        }
    }

    @Override
    public void run(HookContext context) throws Exception {
        if (HOOKS != null) {
            ((ExecuteWithHookContext) HOOKS).run(context);
        }
    }
}
