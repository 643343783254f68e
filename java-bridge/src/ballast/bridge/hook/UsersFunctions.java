package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.bridge.read.Privacy;
import ballast.bridge.read.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.CheckConstraint;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/**
 * Hive's compiler runs functions, to fold constants and to prune partitions. No user's function may
 * run in HiveServer2 on Ballast's account, so a statement that calls one gets no {@link Trial}.
 */
final class UsersFunctions {
    private final HiveSemanticAnalyzerHookContext context;
    private final Set<Object> tables = new HashSet<>();

    private UsersFunctions(HiveSemanticAnalyzerHookContext context) {
        this.context = context;
    }

    static void refuse(HiveSemanticAnalyzerHookContext context, ASTNode query) throws Exception {
        UsersFunctions functions = new UsersFunctions(context);
        Trouble.unless(!functions.areCalled(query) && !functions.areCalledInChecks(query),
            "it calls a UDF or a macro, which Hive might run in the server if Ballast compiled the "
                + "statement on trial");
    }

    /**
     * Looking a function up leaves a note in the session. Once the decision has been given up, the real
     * compilation is using that session, so this thread must stop.
     */
    private static void stopIfGivenUp() throws Trouble {
        Trouble.unless(!Thread.currentThread().isInterrupted(), "the decision was given up");
    }

    private boolean areCalled(ASTNode query) throws Exception {
        for (ASTNode call : Syntax.find(query, "TOK_FUNCTION", "TOK_FUNCTIONDI", "TOK_FUNCTIONSTAR")) {
            stopIfGivenUp();
            ASTNode name = (ASTNode) call.getChild(0);
            FunctionInfo function = !Syntax.kind(name).equals("Identifier") ? null : FunctionRegistry
                .getFunctionInfo(BaseSemanticAnalyzer.unescapeIdentifier(name.getText())
                .toLowerCase(Locale.ROOT));
            if (function != null && !function.isBuiltIn()) {
                return true;
            }
        }
        for (ASTNode reference : Syntax.find(query, "TOK_TABREF")) {
            stopIfGivenUp();
            ASTNode name = (ASTNode) reference.getChild(0);
            Table table = tables.add(Dialect.tableName(name)) ? Syntax.table(context.getHive(), name) : null;
            if (table != null && (table.isView() && areCalled(table.getViewExpandedText())
                || areCalled(Privacy.policies((HiveConf) context.getConf(), table)))) {
                return true;
            }
        }
        return false;
    }

    /** The compiler adds a target's CHECK constraints to the statement. */
    private boolean areCalledInChecks(ASTNode query) throws Exception {
        for (ASTNode target : Syntax.targets(query, true)) {
            Pair<String, String> name = Dialect.tableName(target);
            CheckConstraint checks =
                context.getHive().getEnabledCheckConstraints(name.getLeft(), name.getRight());
            if (checks != null && areCalled(checks.getCheckExpressionList())) {
                return true;
            }
        }
        return false;
    }

    private boolean areCalled(List<String> expressions) throws Exception {
        return !expressions.isEmpty() && areCalled("select (" + String.join("\n), (", expressions) + "\n)");
    }

    private boolean areCalled(String query) throws Exception {
        return areCalled(Dialect.parse(query, (HiveConf) context.getConf()).getLeft());
    }
}
