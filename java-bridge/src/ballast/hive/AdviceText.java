package ballast.hive;

import ballast.host.Host;
import ballast.host.Site;
import ballast.version.Version;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.antlr.runtime.TokenRewriteStream;
import org.antlr.runtime.TokenStream;
import org.antlr.runtime.tree.Tree;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;

/**
 * A statement as it was written, for the library to mend: on one line, without comments or EXPLAIN.
 * It is parsed anew, because the compiler rewrites its own tree.
 */
final class AdviceText {
    /** Longer statements are mostly VALUES, and are not worth a second parse. */
    private static final int MAX_CHARS = 64 << 10;

    final ASTNode tree;
    /** Null if the admin keeps statements out of the log, or has Hive redact this one. */
    final String text;

    private final TokenStream tokens;
    /** For each token, and for the end: how many bytes of the text come before it. */
    private final int[] offsets;

    private AdviceText(String command, HiveConf conf) throws Exception {
        Pair<ASTNode, TokenRewriteStream> parsed = Version.DIALECT.parse(command, conf);
        ASTNode root = parsed.getLeft();
        while (root.getToken() == null && root.getChildCount() > 0) {
            root = (ASTNode) root.getChild(0);
        }
        tree = Syntax.explained(root);
        tokens = parsed.getRight();
        offsets = new int[tokens.size() + 1];
        StringBuilder line = new StringBuilder();
        boolean spaced = true;
        for (int i = tree == root ? 0 : tree.getTokenStartIndex(); i < tokens.size(); i++) {
            CommonToken token = (CommonToken) tokens.get(i);
            // A token's own text has lost its backticks.
            String word = isHidden(i) ? spaced ? "" : " "
                : command.substring(token.getStartIndex(), token.getStopIndex() + 1);
            spaced = isHidden(i);
            line.append(word);
            offsets[i + 1] = offsets[i] + word.getBytes(StandardCharsets.UTF_8).length;
        }
        text = Site.logsValues() && !Privacy.redacts(conf, command) ? line.toString() : null;
    }

    /** Null for a statement that is too long. */
    static AdviceText of(String command, HiveConf conf) throws Exception {
        return command.length() > MAX_CHARS ? null : new AdviceText(command, conf);
    }

    /** An identifier as the metastore spells it. */
    static String name(Tree identifier) {
        return BaseSemanticAnalyzer.unescapeIdentifier(identifier.getText()).toLowerCase(Locale.ROOT);
    }

    private boolean isHidden(int token) {
        return tokens.get(token).getChannel() != Token.DEFAULT_CHANNEL
            || tokens.get(token).getType() == Token.EOF;
    }

    ArrayNode span(Tree node) {
        return span(node, node);
    }

    ArrayNode span(Tree first, Tree last) {
        return span(first.getTokenStartIndex(), last.getTokenStopIndex());
    }

    /** What follows the keyword that a clause begins with. */
    ArrayNode body(Tree clause) {
        return span(clause.getTokenStartIndex() + 1, clause.getTokenStopIndex());
    }

    /** Empty for a node that the parser made up. */
    private ArrayNode span(int first, int last) {
        ArrayNode span = Host.JSON.createArrayNode();
        int start = first;
        while (start >= 0 && start < last && isHidden(start)) {
            start++;
        }
        return start < 0 || last < start ? span : span.add(offsets[start]).add(offsets[last + 1]);
    }
}
