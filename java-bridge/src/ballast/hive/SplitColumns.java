package ballast.hive;

import ballast.version.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * The names of a query's columns. An insert goes by their places, but a condition on the query's
 * rows needs names. A wrong one would put a partition in two ranges, so nothing is guessed.
 */
final class SplitColumns {
    private static final String UNKNOWN = "the columns behind its * cannot be named";
    private static final List<Integer> JOINS = Arrays.asList(Tokens.TOK_JOIN, Tokens.TOK_CROSSJOIN,
        Tokens.TOK_LEFTOUTERJOIN, Tokens.TOK_RIGHTOUTERJOIN, Tokens.TOK_FULLOUTERJOIN);
    private static final List<Integer> SET_OPERATIONS = Arrays.asList(Tokens.TOK_UNIONALL,
        Tokens.TOK_UNIONDISTINCT, Tokens.TOK_INTERSECTALL, Tokens.TOK_INTERSECTDISTINCT,
        Tokens.TOK_EXCEPTALL, Tokens.TOK_EXCEPTDISTINCT);

    /** All different. */
    final List<String> names = new ArrayList<>();
    /** The select item of each column, or null where it comes from a star or a table function. */
    final List<ASTNode> items = new ArrayList<>();

    private final SplitText text;
    private final Collection<Table> tables;
    private final Set<ASTNode> entered = new HashSet<>();

    /** Gives an alias, in {@code text}, to each column that has no name of its own. */
    SplitColumns(SplitText text, Collection<Table> tables) throws SplitRefusal, SemanticException {
        this.text = text;
        this.tables = tables;
        SplitRefusal.unless(Syntax.find(text.root, Tokens.TOK_DEFAULT_VALUE).isEmpty(),
            "DEFAULT cannot stand in a subquery");
        ASTNode query = naming(text.root);
        list(query, names, items);
        for (int i = names.size() - 1; i >= 0; i--) {
            ASTNode item = items.get(i);
            if (item == null || names.get(i) != null && Collections.frequency(names, names.get(i)) == 1) {
                continue;
            }
            SplitRefusal.unless(item.getChildCount() == 1 || Syntax.find(query, Tokens.TOK_HAVING)
                .isEmpty() && Syntax.find(query, Tokens.TOK_QUALIFY).isEmpty(),
                "two columns have one name, and a later clause may refer to it");
            String alias = "ballast_" + (i + 1);
            while (names.contains(alias)) {
                alias += "_";
            }
            text.rename(item, alias);
            names.set(i, alias);
        }
        SplitRefusal.unless(!names.contains(null) && new HashSet<>(names).size() == names.size(), UNKNOWN);
    }

    private static ASTNode select(ASTNode query) {
        ASTNode insert = Syntax.child(query, Tokens.TOK_INSERT);
        ASTNode select = Syntax.child(insert, Tokens.TOK_SELECT);
        return select != null ? select : Syntax.child(insert, Tokens.TOK_SELECTDI);
    }

    /** The query whose select list names the columns: of a union, the first. */
    private static ASTNode naming(ASTNode query) throws SplitRefusal {
        if (SET_OPERATIONS.contains(query.getType())) {
            return naming((ASTNode) query.getChild(0));
        }
        SplitRefusal.unless(select(query) != null, UNKNOWN);
        if (SplitText.last(select(query)).getChild(0).getType() != Tokens.TOK_SETCOLREF) {
            return query;
        }
        return naming((ASTNode) Syntax.child(query, Tokens.TOK_FROM).getChild(0).getChild(0));
    }

    /** Adds null for a column that Hive would name by itself. */
    private void list(ASTNode query, List<String> found, List<ASTNode> origins)
        throws SplitRefusal, SemanticException {
        for (ASTNode item : Syntax.children(select(query))) {
            if (item.getType() != Tokens.TOK_SELEXPR) {
                continue;
            }
            ASTNode value = (ASTNode) item.getChild(0);
            if (value.getType() == Tokens.TOK_ALLCOLREF) {
                found.addAll(expand(query, value));
            } else if (item.getChildCount() > 2) {
                found.addAll(identifiers(item));
            } else {
                boolean column = value.getType() == Tokens.TOK_TABLE_OR_COL
                    || value.getType() == Tokens.DOT;
                found.add(item.getChildCount() == 2 ? SplitText.name(item.getChild(1))
                    : column ? SplitText.name(SplitText.last(value)) : null);
                origins.add(item);
            }
            origins.addAll(Collections.nCopies(found.size() - origins.size(), null));
        }
    }

    private static List<String> identifiers(ASTNode node) {
        List<String> identifiers = new ArrayList<>();
        Syntax.children(node).stream().filter(child -> child.getType() == Tokens.IDENTIFIER)
            .forEach(child -> identifiers.add(SplitText.name(child)));
        return identifiers;
    }

    private List<String> expand(ASTNode query, ASTNode star) throws SplitRefusal, SemanticException {
        ASTNode from = Syntax.child(query, Tokens.TOK_FROM);
        SplitRefusal.unless(from != null, UNKNOWN);
        Map<String, List<String>> sources = new LinkedHashMap<>();
        addSources((ASTNode) from.getChild(0), sources);
        if (star.getChildCount() > 0) {
            sources.keySet().retainAll(
                Collections.singleton(SplitText.name(SplitText.last(star.getChild(0)))));
        }
        List<String> all = new ArrayList<>();
        sources.values().forEach(all::addAll);
        SplitRefusal.unless(!all.isEmpty(), UNKNOWN);
        return all;
    }

    private void addSources(ASTNode node, Map<String, List<String>> sources)
        throws SplitRefusal, SemanticException {
        int type = node.getType();
        if (type == Tokens.TOK_TABREF) {
            ASTNode name = (ASTNode) node.getChild(0);
            ASTNode alias = Syntax.child(node, Tokens.IDENTIFIER);
            sources.put(SplitText.name(alias != null ? alias : SplitText.last(name)), ofTable(name));
        } else if (type == Tokens.TOK_SUBQUERY) {
            sources.put(SplitText.name(node.getChild(1)), ofQuery((ASTNode) node.getChild(0)));
        } else if (type == Tokens.TOK_LATERAL_VIEW || type == Tokens.TOK_LATERAL_VIEW_OUTER) {
            ASTNode function = (ASTNode) node.getChild(0).getChild(0);
            addSources((ASTNode) node.getChild(1), sources);
            SplitRefusal.unless(!identifiers(function).isEmpty(), UNKNOWN);
            sources.put(SplitText.name(SplitText.last(function).getChild(0)), identifiers(function));
        } else if (type == Tokens.TOK_LEFTSEMIJOIN || type == Tokens.TOK_LEFTANTISEMIJOIN) {
            addSources((ASTNode) node.getChild(0), sources);
        } else {
            // USING moves its columns to the front.
            SplitRefusal.unless(JOINS.contains(type)
                && Syntax.child(node, Tokens.TOK_TABCOLNAME) == null, UNKNOWN);
            addSources((ASTNode) node.getChild(0), sources);
            addSources((ASTNode) node.getChild(1), sources);
        }
    }

    private List<String> ofQuery(ASTNode query) throws SplitRefusal, SemanticException {
        SplitRefusal.unless(entered.add(query), UNKNOWN);
        List<String> found = new ArrayList<>();
        list(naming(query), found, new ArrayList<>());
        entered.remove(query);
        return found;
    }

    private List<String> ofTable(ASTNode name) throws SplitRefusal, SemanticException {
        List<ASTNode> named = new ArrayList<>();
        Syntax.find(text.root, Tokens.TOK_CTE).forEach(with -> named.addAll(Syntax.children(with)));
        named.removeIf(cte -> name.getChildCount() > 1
            || !SplitText.name(cte.getChild(1)).equals(SplitText.name(name.getChild(0))));
        if (!named.isEmpty()) {
            ASTNode cte = named.get(0);
            SplitRefusal.unless(named.size() == 1 && cte.getParent().getParent() == text.root, UNKNOWN);
            List<String> found = ofQuery((ASTNode) cte.getChild(0));
            List<String> given = identifiers(Syntax.child(cte, Tokens.TOK_TABCOLNAME));
            for (int i = 0; i < given.size(); i++) {
                found.set(i, given.get(i));
            }
            return found;
        }
        String wanted = Syntax.qualified(name);
        List<String> found = new ArrayList<>();
        tables.stream().filter(table -> table.getFullyQualifiedName().equalsIgnoreCase(wanted)).limit(1)
            .forEach(table -> table.getAllCols().stream().map(FieldSchema::getName).forEach(found::add));
        SplitRefusal.unless(!found.isEmpty(), UNKNOWN);
        return found;
    }
}
