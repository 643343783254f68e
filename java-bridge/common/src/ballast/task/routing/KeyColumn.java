package ballast.task.routing;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hive.common.util.Murmur3;

/**
 * One column of a shuffle key, in Hive's BinarySortable form: a byte that marks NULL or not, then
 * the value, with every bit inverted if the column is descending.
 */
public class KeyColumn {
    /** These two stand in for a width, for values of any length that end with a zero byte. */
    public static final int TEXT = -1;
    public static final int BINARY = -2;

    static final long STEP = 0x9e3779b97f4a7c15L;

    final int inversion;
    final byte nullMark;
    private final int width;
    private final byte[][] aliases;

    /** {@code aliases} are the encoded values that share NULL's folder. */
    public KeyColumn(int width, boolean descending, byte nullMark, byte[][] aliases) {
        this.width = width;
        this.inversion = descending ? 0xff : 0;
        this.nullMark = nullMark;
        this.aliases = aliases;
    }

    int read(byte[] key, int at) {
        return (key[at] ^ inversion) & 0xff;
    }

    /** Where the column that begins at {@code start} ends. */
    int end(byte[] key, int start) {
        if (key[start] == nullMark) {
            return start + 1;
        }
        int at = start + 1;
        if (width >= 0) {
            return at + width;
        }
        while (read(key, at) != 0) {
            at++;
        }
        return at + 1;
    }

    /** Adds the column to the hash of the columns before it. */
    static long hash(long before, byte[] key, int start, int end) {
        return before * STEP + Murmur3.hash64(key, start, end - start);
    }

    /** The number in a text column of digits, or -1 if it holds anything else. */
    int number(byte[] key, int start, int end) {
        int number = 0;
        for (int at = start + 1; at < end - 1; at++) {
            int digit = read(key, at) - '0';
            if (digit < 0 || digit > 9 || at > start + 9) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return end - start > 2 ? number : -1;
    }

    /** Whether {@link #fold} would leave the value as it is. */
    boolean isFolded(byte[] key, int start, int end) {
        return !isAlias(key, start, end) && (width != TEXT || isUtf8(key, start + 1, end - 1));
    }

    /**
     * Gives all values that share a folder one encoding. Aliases become NULL, and broken UTF-8 is repaired as
     * it is when the folder gets its name.
     */
    byte[] fold(byte[] key, int start, int end) {
        if (isAlias(key, start, end)) {
            return new byte[] {nullMark};
        }
        byte[] folded = Arrays.copyOfRange(key, start, end);
        if (isFolded(key, start, end)) {
            return folded;
        }
        // The mark, the escapes and the final zero are all ASCII, so they come through unchanged.
        invert(folded);
        folded = new String(folded, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8);
        invert(folded);
        return isAlias(folded, 0, folded.length) ? new byte[] {nullMark} : folded;
    }

    private void invert(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) read(bytes, i);
        }
    }

    private boolean isAlias(byte[] key, int start, int end) {
        for (byte[] alias : aliases) {
            int same = 0;
            while (alias.length == end - start && same < alias.length
                && alias[same] == key[start + same]) {
                same++;
            }
            if (same == alias.length) {
                return true;
            }
        }
        return false;
    }

    /** Checks against the Unicode Standard's table of well-formed sequences, without allocating. */
    private boolean isUtf8(byte[] key, int start, int end) {
        int at = start;
        while (at < end) {
            int lead = read(key, at++);
            if (lead < 0x80) {
                continue;
            }
            int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
            if (lead < 0xc2 || lead > 0xf4 || at + more > end) {
                return false;
            }
            int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
            int high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
            for (; more > 0; more--) {
                int next = read(key, at++);
                if (next < low || next > high) {
                    return false;
                }
                low = 0x80;
                high = 0xbf;
            }
        }
        return true;
    }
}
