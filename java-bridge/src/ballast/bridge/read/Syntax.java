package ballast.bridge.read;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenRewriteStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseDriver;
import org.apache.hadoop.hive.ql.parse.ParseException;

/**
 * Reads Hive's parse trees. A node's kind is known by the name of its type, since each version of Hive
 * numbers the types anew.
 */
public final class Syntax {
    /**
     * Limits on a statement's size, since the library needs several hundred bytes for each token and node.
     * Only a rewrite needs tokens, so their limit is lower.
     */
    private static final int MAX_TOKENS_CHARS = 128 << 10;
    private static final int MAX_CHARS = 2 << 20;
    private static final int MAX_NODES = 200_000;
    private static final Map<Integer, String> KINDS = new HashMap<>();

    static {
        for (Field field : HiveParser.class.getFields()) {
            try {
                if (field.getType() == int.class && field.getDeclaringClass() == HiveParser.class) {
                    KINDS.put(field.getInt(null), field.getName());
                }
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private Syntax() {
    }

    /** The tokens of a statement and its tree, parsed anew: the compiler rewrites its own tree. */
    public static ObjectNode describe(String command, HiveConf conf) throws ParseException, Trouble {
        Trouble.unless(command.length() <= MAX_CHARS, "the statement is over 2 MB long");
        Pair<ASTNode, TokenRewriteStream> parsed = Dialect.parse(command, conf);
        ObjectNode json = Json.MAPPER.createObjectNode();
        for (Token token : parsed.getRight().getTokens()) {
            if (token.getType() != Token.EOF && command.length() <= MAX_TOKENS_CHARS) {
                // The token's own text has lost its backticks, so the word is cut from the command.
                CommonToken place = (CommonToken) token;
                json.withArray("tokens").add(KINDS.getOrDefault(token.getType(), ""));
                json.withArray("words").add(token.getChannel() != Token.DEFAULT_CHANNEL ? ""
                    : command.substring(place.getStartIndex(), place.getStopIndex() + 1));
            }
        }
        List<ASTNode> nodes = nodes(parsed.getLeft());
        Trouble.unless(nodes.size() <= MAX_NODES, "the statement has over 200,000 names, values and clauses");
        for (ASTNode node : nodes) {
            json.withArray("nodes").addArray().add(kind(node)).add(StringUtils.defaultString(node.getText()))
                .add(node.getChildCount()).add(node.getTokenStartIndex()).add(node.getTokenStopIndex());
        }
        return json;
    }

    public static String kind(ASTNode node) {
        return KINDS.getOrDefault(node.getType(), "<invalid>");
    }

    /** All the nodes, each before its children. It does not recurse, since a long OR makes a deep tree. */
    private static List<ASTNode> nodes(ASTNode root) {
        List<ASTNode> nodes = new ArrayList<>();
        for (Deque<ASTNode> waiting = new ArrayDeque<>(Arrays.asList(root)); !waiting.isEmpty();) {
            ASTNode node = waiting.pop();
            nodes.add(node);
            for (int i = node.getChildCount() - 1; i >= 0; i--) {
                waiting.push((ASTNode) node.getChild(i));
            }
        }
        return nodes;
    }

    /** The nodes of these kinds, at any depth. */
    public static List<ASTNode> find(ASTNode root, String... kinds) {
        List<String> wanted = Arrays.asList(kinds);
        return nodes(root).stream().filter(node -> wanted.contains(kind(node))).collect(Collectors.toList());
    }

    public static List<ASTNode> children(ASTNode node) {
        return IntStream.range(0, node.getChildCount()).mapToObj(i -> (ASTNode) node.getChild(i))
            .collect(Collectors.toList());
    }

    /** A copy of {@code node}, wrapped in a new node of each kind in turn. The last kind is outermost. */
    public static ASTNode wrap(ASTNode node, String... kinds) {
        ASTNode inner = (ASTNode) ParseDriver.adaptor.dupTree(node);
        for (String kind : kinds) {
            ASTNode outer = new ASTNode(new CommonToken(KINDS.keySet().stream()
                .filter(type -> KINDS.get(type).equals(kind)).findFirst().get(), kind));
            outer.addChild(inner);
            inner = outer;
        }
        return inner;
    }

    public static ASTNode explained(ASTNode tree) {
        return kind(tree).equals("TOK_EXPLAIN") ? (ASTNode) tree.getChild(0) : tree;
    }

    /** The names of the tables that may get dynamic partitions: PARTITION can be left out altogether. */
    public static List<ASTNode> targets(ASTNode query) {
        return targets(query, false);
    }

    public static List<ASTNode> targets(ASTNode query, boolean staticToo) {
        return children(query).stream().filter(clause -> kind(clause).equals("TOK_INSERT"))
            .flatMap(insert -> find((ASTNode) insert.getChild(0), "TOK_TAB").stream())
            .filter(target -> staticToo || find(target, "TOK_PARTSPEC").isEmpty()
                || find(target, "TOK_PARTVAL").stream().anyMatch(key -> key.getChildCount() == 1))
            .map(target -> (ASTNode) target.getChild(0)).collect(Collectors.toList());
    }

    /** The table of that name, or null. */
    public static Table table(Hive hive, ASTNode name) throws HiveException {
        Pair<String, String> parts = Dialect.tableName(name);
        return hive.getTable(parts.getLeft(), parts.getRight(), false);
    }
}
