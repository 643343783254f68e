package ballast.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a script into statements. */
public final class Script {
    /** Commands take the rest of their text as it is: a quote or a dash means nothing there. */
    private static final Pattern COMMAND =
        Pattern.compile("(?i)(?:set|reset|add|dfs)\\s(?:(?!\\s--\\s)[^;])*+");
    private static final Pattern TOKEN = Pattern.compile("(?s)"
        + "(?<comment>--[^\\n]*+|/\\*(?!\\+).*?\\*/)"
        + "|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|.");

    private Script() {
    }

    /** The statements, less comments. Semicolons in quotes and comments end nothing. */
    public static List<String> statements(String script) {
        String text = script.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n") + "\n;";
        List<String> statements = new ArrayList<>();
        StringBuilder current = new StringBuilder();
        Matcher command = COMMAND.matcher(text);
        Matcher token = TOKEN.matcher(text);
        int at = 0;
        while (token.find(at)) {
            int start = at;
            at = token.end();
            if (token.group().equals(";")) {
                if (current.length() > 0) {
                    statements.add(current.toString().strip());
                }
                current.setLength(0);
            } else if (token.group("comment") != null) {
                current.append(current.length() > 0 ? " " : "");
            } else if (current.length() == 0 && command.region(start, text.length()).lookingAt()) {
                current.append(command.group());
                at = command.end();
            } else if (current.length() > 0 || !token.group().isBlank()) {
                current.append(token.group());
            }
        }
        return statements;
    }
}
