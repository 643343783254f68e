package ballast.bridge.read;

import ballast.bridge.base.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hive.ql.hooks.HookContext;

/**
 * The stack traces of a statement that failed. Those of its tasks reach the server only as text. Messages
 * may quote rows, so nothing is taken but the names of classes and methods, and Hive's error codes.
 */
public final class Traces {
    private static final int MOST_CHARACTERS = 256 << 10;
    private static final Pattern FRAME = Pattern.compile("\\s+at (?:[^/(]*+/)?([\\w.$<>]++)\\(");
    private static final Pattern ERROR = Pattern.compile("java\\.lang\\.\\w{1,40}Error|\\[Error \\d{5}]");

    private Traces() {
    }

    public static ArrayNode describe(HookContext context) {
        ArrayNode traces = Json.MAPPER.createArrayNode();
        add(traces, StringUtils.defaultString(context.getErrorMessage()));
        if (context.getException() != null) {
            add(traces, ExceptionUtils.getStackTrace(context.getException()));
        }
        return traces;
    }

    /**
     * Parses traces from text. A "Caused by" omits the frames that it shares with the exception that it
     * caused, so its own frames are put in front of those.
     */
    private static void add(ArrayNode traces, String text) {
        ObjectNode trace = traces.addObject();
        int place = 0;
        for (String line : StringUtils.left(text, MOST_CHARACTERS).split("\n")) {
            Matcher frame = FRAME.matcher(line);
            if (frame.lookingAt()) {
                trace.withArray("methods").insert(place++, frame.group(1));
            } else if (!line.startsWith("\t")) {
                trace = place == 0 || line.startsWith("Caused by: ") ? trace : traces.addObject();
                place = 0;
                for (Matcher error = ERROR.matcher(line); error.find();) {
                    trace.withArray("errors").add(error.group());
                }
            }
        }
    }
}
