package ballast.hive;

import ballast.plan.Reading;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

final class Adviser {
    private Adviser() {
    }

    
    static void beforeCompiling(HiveSemanticAnalyzerHookContext context, ASTNode tree) {
    }

    /** For a statement with no dynamic-partition insert. */
    static void beforeRunning(HookContext context) {
    }

    /** Adds to an insert's request. */
    static void describe(ObjectNode request, HookContext context, Reading reading) {
    }
}
