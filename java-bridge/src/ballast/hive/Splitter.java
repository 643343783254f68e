package ballast.hive;

import ballast.plan.Reading;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

final class Splitter {
    private Splitter() {
    }

    /** The tree to compile. */
    static ASTNode beforeCompiling(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
        return tree;
    }

    /** For a statement with no dynamic-partition insert. */
    static void beforeRunning(HookContext context) {
    }

    /** Adds to an insert's request. */
    static void describe(ObjectNode request, HookContext context, Reading reading) {
    }
}
