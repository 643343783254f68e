package ballast.bridge.base;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** A failure or a refusal whose message already names the cause in an admin's terms. */
public final class Trouble extends Exception {
    private static final long serialVersionUID = 1L;
    private static final Set<Class<?>> TRACED = ConcurrentHashMap.newKeySet();
    /**
     * Control and format characters. The last five are spelled out, since Java 8 does not class them as such.
     */
    private static final String INVISIBLE = "[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\u2066-\\u2069\\u061c]";

    public Trouble(String cause) {
        super(cause);
    }

    public static void unless(boolean fine, String cause) throws Trouble {
        if (!fine) {
            throw new Trouble(cause);
        }
    }

    /**
     * The first line of a failure's innermost cause. A message may quote data, so where values may not be
     * logged this gives only the class, unless the cause is a Trouble.
     */
    public static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && root.getCause() != root && !(root instanceof Trouble)) {
            root = root.getCause();
        }
        // A bare IOException's class adds nothing to its message.
        boolean plain = root.getClass() == IOException.class && root.getMessage() != null;
        String text = root instanceof Trouble || plain && Site.logsValues() ? root.getMessage()
            : Site.logsValues() ? root.toString() : root.getClass().getName();
        return text.split("\\R", 2)[0];
    }

    /** Spells out control and invisible characters, which could steer a terminal or reorder a line. */
    public static String visible(String text) {
        return text.codePoints().mapToObj(c -> new String(Character.toChars(c)))
            .map(c -> !c.matches(INVISIBLE) ? c
                : String.format(c.charAt(0) < 0x80 ? "\\x%02x" : "\\u%04x", c.codePointAt(0)))
            .collect(Collectors.joining());
    }

    /** Logs a stack trace once for each kind of failure: one that strikes every query would flood. */
    public static void trace(Throwable failure) {
        if (TRACED.add(failure.getClass())) {
            Throwable bare = new Throwable(failure.getClass().getName());
            bare.setStackTrace(failure.getStackTrace());
            LoggerFactory.getLogger("ballast.hive.BallastHook")
                .warn("Ballast failed, and the statement runs without it",
                    Site.logsValues() ? failure : bare);
        }
    }
}
