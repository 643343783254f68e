package ballast.hive;

import ballast.plan.Insert;
import ballast.version.Tokens;
import ballast.version.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** What the analyzer hook reads of a statement's parse tree. */
final class Syntax {
    private Syntax() {
    }

    static ASTNode explained(ASTNode tree) {
        return tree.getType() == Tokens.TOK_EXPLAIN ? (ASTNode) tree.getChild(0) : tree;
    }

    static boolean isExplainAnalyze(ASTNode tree) {
        return tree.getType() == Tokens.TOK_EXPLAIN
            && tree.getFirstChildWithType(Tokens.KW_ANALYZE) != null;
    }

    /** A table's name as db.name, in lower case. */
    static String qualified(ASTNode name) throws SemanticException {
        return Version.DIALECT.tableName(name).toString("%1$s.%2$s").toLowerCase(Locale.ROOT);
    }

    /** The table of that name, or null. */
    static Table table(HiveSemanticAnalyzerHookContext context, ASTNode name) throws HiveException {
        Pair<String, String> parts = Version.DIALECT.tableName(name);
        return context.getHive().getTable(parts.getLeft(), parts.getRight(), false);
    }

    static List<ASTNode> children(ASTNode node) {
        List<ASTNode> children = new ArrayList<>();
        for (int i = 0; node != null && i < node.getChildCount(); i++) {
            children.add((ASTNode) node.getChild(i));
        }
        return children;
    }

    static ASTNode child(ASTNode node, int type) {
        return node == null ? null : (ASTNode) node.getFirstChildWithType(type);
    }

    /** Every node of the type, at any depth. Without recursion: a long OR makes a deep tree. */
    static List<ASTNode> find(ASTNode root, int type) {
        List<ASTNode> nodes = new ArrayList<>(children(root));
        for (int i = 0; i < nodes.size(); i++) {
            nodes.addAll(children(nodes.get(i)));
        }
        nodes.removeIf(node -> node.getType() != type);
        return nodes;
    }

    /** The INSERT clauses that may write dynamic partitions: PARTITION can be left out altogether. */
    static List<ASTNode> inserts(ASTNode query) {
        List<ASTNode> inserts = children(query.getType() == Tokens.TOK_QUERY ? query : null);
        inserts.removeIf(insert -> insert.getType() != Tokens.TOK_INSERT || target(insert) == null
            || isStatic(child(target(insert), Tokens.TOK_PARTSPEC)));
        return inserts;
    }

    private static boolean isStatic(ASTNode partition) {
        return partition != null && children(partition).stream().allMatch(key -> key.getChildCount() > 1);
    }

    static ASTNode target(ASTNode insert) {
        return child((ASTNode) insert.getChild(0), Tokens.TOK_TAB);
    }

    static boolean distributes(ASTNode query) {
        return !find(query, Tokens.TOK_DISTRIBUTEBY).isEmpty()
            || !find(query, Tokens.TOK_CLUSTERBY).isEmpty();
    }

    /** The SORT, ORDER and CLUSTER BY clauses, at any depth, but not those of windows. */
    static int countSorts(ASTNode query) {
        int sorts = 0;
        for (ASTNode insert : find(query, Tokens.TOK_INSERT)) {
            sorts += child(insert, Tokens.TOK_SORTBY) != null
                || child(insert, Tokens.TOK_ORDERBY) != null
                || child(insert, Tokens.TOK_CLUSTERBY) != null ? 1 : 0;
        }
        return sorts;
    }

    /**
     * The clause's DISTRIBUTE BY, if it names just the dynamic keys and nothing depends on it, or
     * null. Such a clause only chooses the writers, which the sorted shuffle does too.
     */
    static ASTNode distributionByKeys(ASTNode insert, Insert plan) {
        ASTNode clause = child(insert, Tokens.TOK_DISTRIBUTEBY);
        clause = clause != null ? clause : child(insert, Tokens.TOK_CLUSTERBY);
        List<ASTNode> selected = children(child(insert, Tokens.TOK_SELECT));
        if (clause == null || child(insert, Tokens.TOK_SORTBY) != null
            || child(insert, Tokens.TOK_LIMIT) != null
            || !find(child(insert, Tokens.TOK_SELECT), Tokens.TOK_WINDOWSPEC).isEmpty()) {
            return null;
        }
        // The clause names the query's columns, not the table's. A star hides which are last.
        List<String> spellings = new ArrayList<>();
        int first = selected.size() - plan.dynamicKeys();
        if (first >= 0 && find(child(insert, Tokens.TOK_SELECT), Tokens.TOK_ALLCOLREF).isEmpty()
            && child((ASTNode) insert.getChild(0), Tokens.TOK_TABCOLNAME) == null) {
            for (ASTNode item : selected.subList(first, selected.size())) {
                ASTNode value = (ASTNode) item.getChild(0);
                spellings.add(spelling(value));
                spellings.add(spelling((ASTNode) (item.getChildCount() == 1 && value.getType() == Tokens.DOT
                    ? value.getChild(1) : SplitText.last(item))));
            }
            selected.subList(0, first).stream().filter(item -> item.getChildCount() > 1)
                .forEach(item -> spellings.removeIf(spelling((ASTNode) SplitText.last(item))::equals));
        } else if (clause.getType() == Tokens.TOK_DISTRIBUTEBY) { // it promises no order
            spellings.addAll(plan.desc().getDynPartCtx().getDPColNames());
        }
        return children(clause).stream().allMatch(key -> spellings.contains(spelling(key))) ? clause : null;
    }

    /** A bare column by its name, and anything else as its tree. */
    private static String spelling(ASTNode node) {
        return (node.getType() == Tokens.TOK_TABLE_OR_COL ? node.getChild(0).getText() : node.toStringTree())
            .toLowerCase(Locale.ROOT);
    }
}
