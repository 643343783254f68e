package ballast.hive;

import ballast.plan.Reading;
import ballast.version.Tokens;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/**
 * Hive has two planners, and they disagree on some results: on {@code text NOT IN (1, 7)}, on a cast
 * of a cast, and on whether two uses of a subquery's {@code uuid()} are one value. Up to Hive 4.0,
 * DISTRIBUTE BY anywhere in a statement turns the cost-based one off. So adding or dropping that
 * clause is safe only if the planner stays, or the statement leaves them nothing to disagree on.
 */
final class Planners {
    /** SplitShapesTest runs each of these under both planners. */
    private static final List<String> PLAIN_FUNCTIONS = Arrays.asList("substr", "substring", "concat",
        "upper", "lower", "floor", "year", "month", "to_date", "date_format", "from_unixtime",
        "regexp_replace");
    private static final List<Integer> PLAIN_CLAUSES = Arrays.asList(Tokens.TOK_SELECT,
        Tokens.TOK_INSERT_INTO, Tokens.TOK_DESTINATION);

    private Planners() {
    }

    /** Whether it only copies the columns of one table, perhaps through a few plain functions. */
    static boolean agreeOn(ASTNode query, Reading reading) {
        if (Syntax.find(query, Tokens.TOK_TABCOLNAME).size() > 0 || reading.sources.size() != 1) {
            return false;
        }
        for (ASTNode from : Syntax.find(query, Tokens.TOK_FROM)) {
            int type = from.getChild(0).getType();
            if (type != Tokens.TOK_TABREF && type != Tokens.TOK_SUBQUERY) {
                return false;
            }
        }
        return Syntax.find(query, Tokens.TOK_INSERT).stream().map(Syntax::children).flatMap(List::stream)
            .allMatch(clause -> PLAIN_CLAUSES.contains(clause.getType()))
            && Syntax.find(query, Tokens.TOK_SUBQUERY).stream()
                .allMatch(subquery -> subquery.getChild(0).getType() == Tokens.TOK_QUERY)
            && selectsPlainly(query, reading);
    }

    /** Whether every column that it selects is copied, at most through a few plain functions. */
    static boolean selectsPlainly(ASTNode query, Reading reading) {
        return reading.sources.stream().noneMatch(source -> source.scan.isInsideView())
            && Syntax.find(query, Tokens.TOK_SELEXPR).stream()
                .allMatch(item -> isPlain((ASTNode) item.getChild(0)));
    }

    private static boolean isPlain(ASTNode node) {
        int type = node.getType();
        List<ASTNode> arguments = Syntax.children(node);
        if (type == Tokens.TOK_FUNCTION && PLAIN_FUNCTIONS.contains(SplitText.name(node.getChild(0)))) {
            arguments.remove(0);
        } else if (type != Tokens.DIVIDE) {
            return type == Tokens.TOK_TABLE_OR_COL || type == Tokens.TOK_ALLCOLREF
                || type == Tokens.DOT && isPlain((ASTNode) node.getChild(0));
        }
        arguments.removeIf(argument -> argument.getType() == Tokens.STRING_LITERAL
            || argument.getType() == Tokens.NUMBER && argument.getText().matches("\\d+"));
        return !arguments.isEmpty() && arguments.stream().allMatch(Planners::isPlain);
    }
}
