package ballast.host;

/** Text for people, where the library is not at hand. It follows the library's model/text.h. */
public final class Text {
    private Text() {
    }

    /** Spells out control and invisible characters, which could steer a terminal or reorder a line. */
    public static String visible(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (isVisible(c)) {
                shown.appendCodePoint(c);
            } else {
                shown.append(String.format(c < 0x80 ? "\\x%02x" : "\\u%04x", c));
            }
        });
        return shown.toString();
    }

    private static boolean isVisible(int c) {
        int type = Character.getType(c);
        return type != Character.CONTROL && type != Character.FORMAT && type != Character.SURROGATE
            && type != Character.LINE_SEPARATOR && type != Character.PARAGRAPH_SEPARATOR
            // Java 8 does not know these for format characters: the isolates of direction.
            && (c < 0x2066 || c > 0x2069) && c != 0x061c;
    }
}
