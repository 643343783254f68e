package ballast.hive;

import ballast.plan.Reading;
import ballast.plan.Source;
import ballast.version.Tokens;
import ballast.version.Version;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** Takes an insert apart. The library's split/statement.h explains the pieces. */
final class SplitInsert {
    private static final List<Integer> TAIL_WORDS = Arrays.asList(Tokens.KW_ORDER,
        Tokens.KW_CLUSTER, Tokens.KW_DISTRIBUTE, Tokens.KW_SORT);
    private static final List<Integer> TAIL_CLAUSES = Arrays.asList(Tokens.TOK_ORDERBY,
        Tokens.TOK_CLUSTERBY, Tokens.TOK_DISTRIBUTEBY, Tokens.TOK_SORTBY);
    private static final List<String> TAIL_NAMES =
        Arrays.asList("ORDER BY", "CLUSTER BY", "DISTRIBUTE BY", "SORT BY");
    private static final String UNMOVABLE = "its ORDER, SORT or DISTRIBUTE BY cannot be moved to the ranges";

    private final SplitText text;
    private final Reading reading;
    private final ASTNode insert;
    private final SplitColumns columns;

    SplitInsert(SplitText text, Reading reading, Collection<Table> inputs)
        throws SplitRefusal, SemanticException {
        check(text.root);
        this.text = text;
        this.reading = reading;
        insert = Syntax.child(text.root, Tokens.TOK_INSERT);
        columns = new SplitColumns(text, inputs);
    }

    static void check(ASTNode root) throws SplitRefusal {
        SplitRefusal.unless(!Syntax.inserts(root).isEmpty(), "it is not a plain INSERT");
        SplitRefusal.unless(Syntax.children(root).stream()
            .filter(child -> child.getType() == Tokens.TOK_INSERT).count() == 1,
            "it has several branches already");
    }

    void describe(ObjectNode json, HiveConf conf) throws SplitRefusal {
        SplitRefusal.unless(Version.DIALECT.convertsKeys(conf) || reading.insert.hasKeysOfTheirTypes(),
            "without hive.exec.dynamic.partition.type.conversion, keys are not stored by their type");
        int body = text.find(text.start,
            type -> type == Tokens.KW_FROM || type == Tokens.KW_INSERT);
        int target = text.find(body, type -> type == Tokens.KW_INSERT);
        int select = ((ASTNode) insert.getChild(0)).getTokenStopIndex() + 1;
        SplitRefusal.unless(target < select
            && text.find(select, type -> type == Tokens.KW_VALUES) == text.end, "it has no SELECT");
        int tail = text.find(select, TAIL_WORDS::contains);
        json.put("with", text.between(text.start, body)).put("insert", text.between(target, select))
            .put("query", (text.between(body, target) + " " + text.unbracketed(select, tail)).trim())
            .put("needs_cbo", !Planners.agreeOn(text.root, reading))
            .put("always_sorts", Version.DIALECT.sortsAlways(conf))
            .put("batches_only", !Version.DIALECT.keepsBranchesApart());
        columns.names.forEach(json.putArray("columns")::add);
        describeKeys(json.putArray("keys"), conf);
        ArrayNode clauses = json.putArray("tail");
        for (ASTNode clause : Syntax.children(insert)) {
            if (TAIL_CLAUSES.contains(clause.getType())) {
                describeClause(clauses.addObject(), clause);
            }
        }
        SplitRefusal.unless(clauses.isEmpty() == (tail == text.end), UNMOVABLE);
        SplitRefusal.unless(clauses.isEmpty() || columnList() == null, UNMOVABLE);
    }

    private ASTNode columnList() {
        return Syntax.child((ASTNode) insert.getChild(0), Tokens.TOK_TABCOLNAME);
    }

    private void describeKeys(ArrayNode keys, HiveConf conf) throws SplitRefusal {
        List<String> dynamic = reading.insert.desc().getDynPartCtx().getDPColNames();
        List<String> written = new ArrayList<>();
        Syntax.children(columnList()).forEach(name -> written.add(SplitText.name(name)));
        if (written.isEmpty()) {
            reading.insert.table().getCols().forEach(column -> written.add(column.getName()));
            written.addAll(dynamic);
        }
        SplitRefusal.unless(written.size() == columns.names.size(), "its columns cannot be named");
        for (FieldSchema key : reading.insert.table().getPartCols()) {
            if (!dynamic.contains(key.getName())) {
                continue;
            }
            ObjectNode json = keys.addObject();
            if (written.contains(key.getName())) {
                json.put("column", written.indexOf(key.getName()));
            }
            // Unchecked, even a sum of two ints may hold more bits than its type.
            if (conf.getBoolVar(ConfVars.HIVE_VECTORIZATION_USE_CHECKED_EXPRESSIONS)) {
                describeTypes(json, dynamic.indexOf(key.getName()));
            }
        }
    }

    private void describeTypes(ObjectNode json, int key) {
        List<ExprNodeDesc> nodes = new ArrayList<>();
        for (Source source : reading.sources) {
            nodes.add(source.keys.get(key));
        }
        if (nodes.isEmpty() || nodes.contains(null)) {
            return;
        }
        Set<String> types = new TreeSet<>();
        for (int i = 0; i < nodes.size(); i++) {
            types.add(nodes.get(i).getTypeString());
            if (nodes.get(i).getChildren() != null) {
                nodes.addAll(nodes.get(i).getChildren());
            }
        }
        types.forEach(json.putArray("types")::add);
    }

    private void describeClause(ObjectNode json, ASTNode clause) throws SplitRefusal {
        ArrayNode terms = json.put("clause", TAIL_NAMES.get(TAIL_CLAUSES.indexOf(clause.getType())))
            .putArray("terms");
        for (ASTNode child : Syntax.children(clause)) {
            ObjectNode term = terms.addObject();
            boolean down = child.getType() == Tokens.TOK_TABSORTCOLNAMEDESC;
            if (down || child.getType() == Tokens.TOK_TABSORTCOLNAMEASC) {
                Tree nulls = child.getChild(0);
                term.put("order", (down ? "DESC" : "ASC")
                    + (nulls.getType() == Tokens.TOK_NULLS_FIRST ? " NULLS FIRST" : " NULLS LAST"));
                describeTerm(term, (ASTNode) nulls.getChild(0));
            } else {
                describeTerm(term, child);
            }
        }
    }

    /** Outside the subquery, only the query's own columns can be seen, by their bare names. */
    private void describeTerm(ObjectNode json, ASTNode term) throws SplitRefusal {
        int column = term.getType() == Tokens.TOK_TABLE_OR_COL
            ? columns.names.indexOf(SplitText.name(term.getChild(0))) : -1;
        for (int i = 0; column < 0 && term.getChildCount() > 0 && i < columns.items.size(); i++) {
            ASTNode item = columns.items.get(i);
            column = item != null && isSame(item.getChild(0), term) ? i : -1;
        }
        if (column < 0 && term.getType() == Tokens.DOT && reading.sources.size() == 1
            && Syntax.find(text.root, Tokens.TOK_TABREF).size() == 1) {
            column = ownColumn(term);
        }
        if (column >= 0) {
            json.put("column", column);
            return;
        }
        SplitRefusal.unless(term.getType() != Tokens.TOK_TABLE_OR_COL
            && Syntax.find(term, Tokens.TOK_TABLE_OR_COL).stream()
                .allMatch(name -> isUnchanged(SplitText.name(name.getChild(0)))), UNMOVABLE);
        json.put("text", text.of(term));
    }

    /** For {@code t.day}, where the one table is {@code t} and its {@code day} is selected as it is. */
    private int ownColumn(ASTNode term) {
        Tree qualifier = term.getChild(0);
        ASTNode table = Syntax.find(text.root, Tokens.TOK_TABREF).get(0);
        ASTNode alias = Syntax.child(table, Tokens.IDENTIFIER);
        String name = SplitText.name(term.getChild(1));
        return qualifier.getType() == Tokens.TOK_TABLE_OR_COL && isUnchanged(name)
            && SplitText.name(qualifier.getChild(0))
                .equals(SplitText.name(alias != null ? alias : SplitText.last(table.getChild(0))))
            ? columns.names.indexOf(name) : -1;
    }

    /** Whether the name means the same before the select list and after it. */
    private boolean isUnchanged(String name) {
        int column = columns.names.indexOf(name);
        return column >= 0
            && (columns.items.get(column) == null || columns.items.get(column).getChildCount() == 1);
    }

    private static boolean isSame(Tree a, Tree b) {
        boolean same = a.getType() == b.getType() && a.getChildCount() == b.getChildCount()
            && (a.getType() == Tokens.STRING_LITERAL ? a.getText().equals(b.getText())
                : a.getText().equalsIgnoreCase(b.getText()));
        for (int i = 0; same && i < a.getChildCount(); i++) {
            same = isSame(a.getChild(i), b.getChild(i));
        }
        return same;
    }
}
