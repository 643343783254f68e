package ballast.hive;

import ballast.host.Decider;
import ballast.version.Tokens;
import ballast.version.Vars;
import ballast.version.Version;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;

/**
 * Describes a statement that may be about to fail in the compiler. Nobody is authorized yet, so the
 * request holds only the user's own words, and the library gets no way to the metastore.
 */
final class AdviceFailure {
    /** The query id of each statement's settings: after some errors Hive compiles once more. */
    private static final Map<Configuration, String> TOLD = Collections.synchronizedMap(new WeakHashMap<>());

    private final HiveConf conf;
    private final ObjectNode request;
    private final ObjectNode json;
    private final AdviceText text;

    private AdviceFailure(HiveSemanticAnalyzerHookContext context, ASTNode name) throws Exception {
        conf = (HiveConf) context.getConf();
        Pair<String, String> table = Version.DIALECT.tableName(name);
        request = new Settings(conf).newRequest();
        request.putObject("insert").put("db", table.getLeft()).put("table", table.getRight());
        json = Adviser.newSection(request, conf);
        text = AdviceText.of(context.getCommand(), conf);
        json.put("text", text == null ? null : text.text);
    }

    static void consider(HiveSemanticAnalyzerHookContext context, ASTNode tree) throws Exception {
        if (tree.getType() == Tokens.TOK_CREATETABLE) {
            if (!Collections.disjoint(names(columns(tree)), names(keys(tree)))) {
                new AdviceFailure(context, (ASTNode) tree.getChild(0)).describeCreate().ask();
            }
            return;
        }
        HiveConf conf = (HiveConf) context.getConf();
        boolean off = !conf.getBoolVar(Vars.DYNAMIC_PARTITIONING);
        boolean strict = "strict".equalsIgnoreCase(conf.getVar(Vars.DYNAMIC_PARTITIONING_MODE));
        if (!off && !strict) {
            return;
        }
        for (ASTNode insert : Syntax.inserts(tree)) {
            ASTNode name = (ASTNode) Syntax.target(insert).getChild(0);
            List<ASTNode> keys =
                Syntax.children(Syntax.child(Syntax.target(insert), Tokens.TOK_PARTSPEC));
            long given = keys.stream().filter(key -> key.getChildCount() > 1).count();
            if (keys.isEmpty() ? off && isPartitioned(context, name) : off || given == 0) {
                AdviceFailure failure = new AdviceFailure(context, name);
                failure.json.putObject("partition_spec").put("written", !keys.isEmpty()).put("static", given);
                failure.ask();
                return;
            }
        }
    }

    /** Hive's own error is about to say as much. */
    private static boolean isPartitioned(HiveSemanticAnalyzerHookContext context, ASTNode name)
        throws Exception {
        Table table = CompileLock.outside((HiveConf) context.getConf(), () -> Syntax.table(context, name));
        return table != null && table.isPartitioned();
    }

    /** The columns, and any constraints among them. */
    private static List<ASTNode> columns(ASTNode create) {
        return Syntax.children(Syntax.child(create, Tokens.TOK_TABCOLLIST));
    }

    private static List<ASTNode> keys(ASTNode create) {
        return Syntax.find(Syntax.child(create, Tokens.TOK_TABLEPARTCOLS), Tokens.TOK_TABCOL);
    }

    private static List<String> names(List<ASTNode> columns) {
        return columns.stream().filter(column -> column.getType() == Tokens.TOK_TABCOL)
            .map(column -> AdviceText.name(column.getChild(0))).collect(Collectors.toList());
    }

    private AdviceFailure describeCreate() {
        if (text == null) {
            return this;
        }
        ObjectNode create = json.putObject("create");
        names(keys(text.tree)).forEach(create.putArray("keys")::add);
        List<ASTNode> columns = columns(text.tree);
        create.set("list", text.span(columns.get(0), columns.get(columns.size() - 1)));
        ArrayNode items = create.putArray("items");
        List<ASTNode> users = new ArrayList<>();
        for (ASTNode column : columns) {
            boolean constraint = column.getType() != Tokens.TOK_TABCOL;
            items.addObject().put("name", constraint ? "" : AdviceText.name(column.getChild(0)))
                .set("span", text.span(column));
            users.add(constraint ? column : null);
        }
        users.add(Syntax.child(text.tree, Tokens.TOK_ALTERTABLE_BUCKETS));
        users.add(Syntax.child(text.tree, Tokens.TOK_TABLESKEWED));
        ArrayNode used = create.putArray("used");
        users.forEach(user -> Syntax.find(user, Tokens.IDENTIFIER)
            .forEach(identifier -> used.add(AdviceText.name(identifier))));
        return this;
    }

    private void ask() throws Exception {
        String id = conf.getVar(Vars.QUERY_ID);
        if (!id.equals(TOLD.put(conf, id))) {
            Log.reply(Decider.ask(request));
        }
    }
}
