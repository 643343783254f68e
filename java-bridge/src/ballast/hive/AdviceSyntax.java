package ballast.hive;

import ballast.version.Tokens;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** What advice reads in the parse tree of a query or an insert. docs/advice.md lists the fields. */
final class AdviceSyntax {
    private static final List<String> RANDOM = Arrays.asList("rand", "uuid");
    private static final List<String> CLOCKS =
        Arrays.asList("current_date", "current_timestamp", "unix_timestamp", "current_user",
            "logged_in_user", "current_database");
    private static final int[] ORDERS = {Tokens.TOK_ORDERBY, Tokens.TOK_SORTBY,
        Tokens.TOK_CLUSTERBY, Tokens.TOK_DISTRIBUTEBY};
    private static final int MAX_HASHED_COLUMNS = 8;

    private final AdviceText text;
    private final ASTNode tree;

    AdviceSyntax(AdviceText text) {
        this.text = text;
        tree = text.tree;
    }

    private static List<ASTNode> children(ASTNode node, int... types) {
        List<ASTNode> children = Syntax.children(node);
        children.removeIf(child -> Arrays.stream(types).noneMatch(type -> type == child.getType()));
        return children;
    }

    private static List<ASTNode> calls(ASTNode node, List<String> functions) {
        List<ASTNode> calls = Syntax.find(node, Tokens.TOK_FUNCTION);
        calls.removeIf(call -> !functions.contains(AdviceText.name(call.getChild(0))));
        return calls;
    }

    private static boolean names(ASTNode name, Table table) throws SemanticException {
        return Syntax.qualified(name).equalsIgnoreCase(table.getFullyQualifiedName());
    }

    private static ASTNode selectOf(ASTNode clause) {
        List<ASTNode> selects = children(clause, Tokens.TOK_SELECT, Tokens.TOK_SELECTDI);
        return selects.isEmpty() ? null : selects.get(0);
    }

    /** An item's alias or bare column, or "". */
    private static String nameOf(ASTNode item) {
        ASTNode last = (ASTNode) item.getChild(item.getChildCount() - 1);
        if (item.getChildCount() > 1) {
            return AdviceText.name(last);
        }
        boolean column = last.getType() == Tokens.TOK_TABLE_OR_COL || last.getType() == Tokens.DOT;
        return column ? AdviceText.name(last.getChild(last.getChildCount() - 1)) : "";
    }

    /** Hive folds these into constants, which are others on the next run. */
    boolean readsClock() {
        return !calls(tree, CLOCKS).isEmpty();
    }

    /** Whether it is surely INSERT INTO, and no overwrite. */
    boolean appendsTo(Table table) throws SemanticException {
        ASTNode clause = clauseOf(table);
        return clause != null && clause.getChild(0).getType() == Tokens.TOK_INSERT_INTO;
    }

    /** The one INSERT clause that writes the table, or null. */
    ASTNode clauseOf(Table table) throws SemanticException {
        List<ASTNode> found = new ArrayList<>();
        for (ASTNode clause : children(tree, Tokens.TOK_INSERT)) {
            ASTNode target = Syntax.target(clause);
            if (target != null && names((ASTNode) target.getChild(0), table)) {
                found.add(clause);
            }
        }
        return found.size() == 1 ? found.get(0) : null;
    }

    /** The select list, where its items are known and are matched to the table by position. */
    void select(ObjectNode json, ASTNode clause, List<Table> read) throws SemanticException {
        List<ASTNode> items = children(selectOf(clause), Tokens.TOK_SELEXPR);
        if (items.isEmpty()
            || Syntax.child((ASTNode) clause.getChild(0), Tokens.TOK_TABCOLNAME) != null) {
            return;
        }
        ObjectNode select = json.objectNode();
        ArrayNode list = select.putArray("items");
        for (ASTNode item : items) {
            int type = item.getChild(0).getType();
            if (type != Tokens.TOK_ALLCOLREF && type != Tokens.TOK_SETCOLREF) {
                list.addObject().put("name", nameOf(item)).set("span", text.span(item));
            } else if (isOnlyTable(read)) {
                read.get(0).getAllCols().forEach(
                    column -> list.addObject().put("name", column.getName()).put("starred", true));
            } else {
                return;
            }
        }
        List<ASTNode> users = children(clause, ORDERS);
        users.addAll(children(clause, Tokens.TOK_HAVING, Tokens.TOK_QUALIFY));
        select.put("sorted", !users.isEmpty());
        users.addAll(children(clause, Tokens.TOK_GROUPBY));
        select.put("positional", users.stream().flatMap(user -> Syntax.find(user, Tokens.NUMBER).stream())
            .anyMatch(number -> number.getParent().getChildCount() == 1
                || users.contains(number.getParent())));
        select.set("list", text.span(items.get(0), items.get(items.size() - 1)));
        ASTNode partition = Syntax.child(Syntax.target(clause), Tokens.TOK_PARTSPEC);
        select.set(partition == null ? "table" : "partition",
            text.span(partition == null ? Syntax.target(clause).getChild(0) : partition));
        json.set("select", select);
    }

    private boolean isOnlyTable(List<Table> read) throws SemanticException {
        ASTNode from = Syntax.child(Syntax.child(tree, Tokens.TOK_FROM), Tokens.TOK_TABREF);
        return from != null && read.size() == 1 && Syntax.child(tree, Tokens.TOK_CTE) == null
            && names((ASTNode) from.getChild(0), read.get(0));
    }

    /** Those that feed {@code own}, or any part of the statement if it is null. */
    void randomDistributions(ObjectNode json, ASTNode own) {
        List<String> aliases = Syntax.find(tree, Tokens.TOK_SELEXPR).stream()
            .filter(item -> item.getChildCount() == 2 && !calls(item, RANDOM).isEmpty())
            .map(AdviceSyntax::nameOf).collect(Collectors.toList());
        List<ASTNode> clauses = Syntax.find(tree, Tokens.TOK_DISTRIBUTEBY);
        clauses.addAll(Syntax.find(tree, Tokens.TOK_CLUSTERBY));
        ArrayNode list = json.putArray("random_distributions");
        for (ASTNode clause : clauses) {
            ASTNode owner = (ASTNode) clause.getParent();
            List<ASTNode> calls = calls(clause, RANDOM);
            boolean byAlias = Syntax.find(clause, Tokens.TOK_TABLE_OR_COL).stream()
                .anyMatch(column -> aliases.contains(AdviceText.name(column.getChild(0))));
            // A window's PARTITION BY has the same token. With LIMIT, any rows will do.
            if (calls.isEmpty() && !byAlias || owner.getType() != Tokens.TOK_INSERT
                || own != null && owner != own && owner.getParent() == tree
                || Syntax.child(owner, Tokens.TOK_LIMIT) != null) {
                continue;
            }
            ObjectNode entry = list.addObject().set("span", text.span(clause));
            if (!byAlias && calls.size() == calls(clause, RANDOM.subList(0, 1)).size()) {
                ArrayNode spans = entry.putArray("calls");
                calls.forEach(call -> spans.add(text.span(call)));
                List<String> names = children(selectOf(owner), Tokens.TOK_SELEXPR).stream()
                    .map(AdviceSyntax::nameOf).collect(Collectors.toList());
                names.stream().filter(name -> !name.isEmpty() && !aliases.contains(name)
                        && Collections.frequency(names, name) == 1)
                    .limit(MAX_HASHED_COLUMNS).forEach(entry.putArray("columns")::add);
            }
        }
    }

    /** For a statement that returns its rows to the client. */
    void query(ObjectNode json) {
        ASTNode clause = Syntax.child(tree, Tokens.TOK_INSERT);
        if (tree.getType() != Tokens.TOK_QUERY || clause == null
            || Syntax.find((ASTNode) clause.getChild(0), Tokens.TOK_TMP_FILE).isEmpty()) {
            return;
        }
        ASTNode limit = Syntax.child(clause, Tokens.TOK_LIMIT);
        ASTNode select = selectOf(clause);
        List<ASTNode> orders = children(clause, ORDERS);
        boolean manyRows = Syntax.child(clause, Tokens.TOK_GROUPBY) != null
            || Syntax.find(select, Tokens.TOK_FUNCTION).isEmpty()
            && Syntax.find(select, Tokens.TOK_FUNCTIONSTAR).isEmpty()
            && Syntax.find(select, Tokens.TOK_FUNCTIONDI).isEmpty();
        json.putObject("query")
            .put("limit", limit == null ? 0
                : NumberUtils.toLong(limit.getChild(limit.getChildCount() - 1).getText()))
            .put("any_rows", manyRows && orders.isEmpty()
                && Syntax.find(tree, Tokens.TOK_HAVING).isEmpty()
                && Syntax.find(tree, Tokens.TOK_ORDERBY).isEmpty())
            .put("random_order", orders.stream().anyMatch(order -> !calls(order, RANDOM).isEmpty()))
            .put("random_filter", !calls(Syntax.child(clause, Tokens.TOK_WHERE), RANDOM).isEmpty())
            .put("sampled", !Syntax.find(tree, Tokens.TOK_TABLEBUCKETSAMPLE).isEmpty()
                || !Syntax.find(tree, Tokens.TOK_TABLESPLITSAMPLE).isEmpty());
    }

    /** Where the statement names a table, if it does so once and with nothing but an alias. */
    void reference(ObjectNode scan, Table table) throws SemanticException {
        List<ASTNode> found = new ArrayList<>();
        for (ASTNode reference : Syntax.find(tree, Tokens.TOK_TABREF)) {
            if (names((ASTNode) reference.getChild(0), table)) {
                found.add(reference);
            }
        }
        ASTNode reference = found.size() == 1 ? found.get(0) : null;
        List<ASTNode> aliases = children(reference, Tokens.IDENTIFIER);
        if (reference == null || reference.getChildCount() > 1 + aliases.size()) {
            return;
        }
        ObjectNode json = scan.putObject("reference")
            .put("alias", aliases.isEmpty() ? table.getTableName() : AdviceText.name(aliases.get(0)));
        json.set("span", text.span(reference));
        json.set("name", text.span(reference.getChild(0)));
        ASTNode from = (ASTNode) reference.getParent();
        ASTNode where = from.getType() != Tokens.TOK_FROM ? null : Syntax.child(
            Syntax.child((ASTNode) from.getParent(), Tokens.TOK_INSERT), Tokens.TOK_WHERE);
        if (where != null) {
            json.set("where", text.span(where));
            json.set("condition", text.body(where));
        }
    }
}
