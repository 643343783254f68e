package ballast.hive;

import ballast.version.Tokens;
import ballast.version.Version;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.CheckConstraint;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/**
 * Hive's compiler runs functions, to fold constants and to prune partitions. No user's function may
 * run in HiveServer2 on Ballast's account, so a statement that calls one gets no {@link Trial}.
 */
final class UsersFunctions {
    private final HiveSemanticAnalyzerHookContext context;
    private final Set<String> tables = new HashSet<>();

    private UsersFunctions(HiveSemanticAnalyzerHookContext context) {
        this.context = context;
    }

    /** Null, or why the statement cannot be compiled on trial. */
    static String obstacle(HiveSemanticAnalyzerHookContext context, ASTNode query) throws Exception {
        UsersFunctions functions = new UsersFunctions(context);
        return functions.areCalled(query) || functions.areCalledInChecks(query)
            ? "it calls a UDF or a macro, which Hive might run in the server if Ballast compiled the "
                + "statement on trial" : null;
    }

    private boolean areCalled(ASTNode query) throws Exception {
        for (int type : new int[] {Tokens.TOK_FUNCTION, Tokens.TOK_FUNCTIONDI, Tokens.TOK_FUNCTIONSTAR}) {
            for (ASTNode call : Syntax.find(query, type)) {
                FunctionInfo function = call.getChild(0).getType() != Tokens.IDENTIFIER ? null
                    : FunctionRegistry.getFunctionInfo(AdviceText.name(call.getChild(0)));
                if (function != null && !function.isBuiltIn()) {
                    return true;
                }
            }
        }
        for (ASTNode reference : Syntax.find(query, Tokens.TOK_TABREF)) {
            ASTNode name = (ASTNode) reference.getChild(0);
            Table table = tables.add(Syntax.qualified(name)) ? Syntax.table(context, name) : null;
            if (table != null && (table.isView() && areCalled(table.getViewExpandedText())
                || areCalled(Privacy.policies((HiveConf) context.getConf(), table)))) {
                return true;
            }
        }
        return false;
    }

    /** The compiler adds a target's CHECK constraints to the statement. */
    private boolean areCalledInChecks(ASTNode query) throws Exception {
        for (ASTNode insert : Syntax.inserts(query)) {
            Pair<String, String> name =
                Version.DIALECT.tableName((ASTNode) Syntax.target(insert).getChild(0));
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
        return areCalled(Version.DIALECT.parse(query, (HiveConf) context.getConf()).getLeft());
    }
}
