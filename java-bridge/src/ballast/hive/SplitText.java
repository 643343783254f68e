package ballast.hive;

import ballast.version.Tokens;
import ballast.version.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenRewriteStream;
import org.antlr.runtime.tree.Tree;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.ParseException;

/** A statement as Hive's parser sees it, from which stretches of text can be taken by token. */
final class SplitText {
    /** Each batch repeats the statement, so a longer one would not fit the log. */
    private static final int MAX_CHARS = 128 << 10;

    /** Without EXPLAIN. It is a tree of its own: the compiler rewrites the one that it is given. */
    final ASTNode root;
    /** The statement's tokens are from here, and before {@link #end}. */
    final int start;
    final int end;

    private final String command;
    private final List<Token> tokens = new ArrayList<>();
    private final Map<Integer, String> edits = new HashMap<>();

    SplitText(String command, HiveConf conf) throws ParseException, SplitRefusal {
        SplitRefusal.unless(command.length() <= MAX_CHARS, "the plan would be too long to log");
        this.command = command;
        Pair<ASTNode, TokenRewriteStream> parsed = Version.DIALECT.parse(command, conf);
        tokens.addAll(parsed.getRight().getTokens());
        tokens.removeIf(token -> token.getType() == Token.EOF);
        ASTNode tree = parsed.getLeft();
        while (tree.getToken() == null) {
            tree = (ASTNode) tree.getChild(0);
        }
        root = Syntax.explained(tree);
        end = tokens.size();
        start = find(0, type -> type == Tokens.KW_WITH || type == Tokens.KW_FROM
            || type == Tokens.KW_INSERT || type == Tokens.KW_DELETE || type == Tokens.KW_UPDATE);
    }

    /** The first wanted token outside all brackets, or {@link #end}. */
    int find(int from, IntPredicate wanted) {
        int depth = 0;
        for (int i = from; i < end; i++) {
            int type = tokens.get(i).getType();
            if (depth == 0 && wanted.test(type)) {
                return i;
            }
            depth += type == Tokens.LPAREN ? 1 : type == Tokens.RPAREN ? -1 : 0;
        }
        return end;
    }

    /** Without comments, so that anything may follow it. A hint is a token, and stays. */
    String between(int from, int before) {
        StringBuilder text = new StringBuilder();
        boolean gap = false;
        for (int i = from; i < before; i++) {
            if (tokens.get(i).getChannel() == Token.HIDDEN_CHANNEL) {
                gap = text.length() > 0;
            } else {
                text.append(gap ? " " : "").append(edits.getOrDefault(i, written(i)));
                gap = false;
            }
        }
        return text.toString();
    }

    /** The same, less brackets round the whole: Hive does not take two pairs round a subquery. */
    String unbracketed(int from, int before) {
        int open = from;
        while (open < before && tokens.get(open).getChannel() == Token.HIDDEN_CHANNEL) {
            open++;
        }
        if (open == before || tokens.get(open).getType() != Tokens.LPAREN) {
            return between(from, before);
        }
        int close = find(open + 1, type -> type == Tokens.RPAREN);
        return between(close + 1, before).isEmpty() ? unbracketed(open + 1, close) : between(from, before);
    }

    /** Only for the node of a whole clause, select item or expression: others have no true ends. */
    String of(ASTNode node) {
        return between(node.getTokenStartIndex(), node.getTokenStopIndex() + 1);
    }

    /** The lexer takes the quotes and the hint's marks off a token's own text. */
    private String written(int index) {
        CommonToken token = (CommonToken) tokens.get(index);
        return command.substring(token.getStartIndex(), token.getStopIndex() + 1);
    }

    /** Gives a select item an alias, in place of any that it has. */
    void rename(ASTNode item, String alias) {
        int last = item.getTokenStopIndex();
        edits.put(last, item.getChildCount() > 1 ? alias : written(last) + " AS " + alias);
    }

    static String name(Tree identifier) {
        return identifier.getText().toLowerCase(Locale.ROOT);
    }

    static Tree last(Tree node) {
        return node.getChild(node.getChildCount() - 1);
    }
}
