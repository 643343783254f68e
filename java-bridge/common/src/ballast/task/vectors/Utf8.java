package ballast.task.vectors;

/** Checks UTF-8 without decoding it. */
public final class Utf8 {
    private static final int[] LEAST = {0, 0x80, 0x800, 0x10000};

    private Utf8() {
    }

    /** How many code points the bytes have, or -1 if a decoder would replace any. */
    public static int characters(byte[] bytes, int start, int length) {
        int end = start + length;
        int count = length;
        for (int at = start; at < end; at++) {
            if (bytes[at] < 0) {
                int more = following(bytes, at, end);
                if (more == 0) {
                    return -1;
                }
                at += more;
                count -= more;
            }
        }
        return count;
    }

    /** How many bytes after {@code at} belong to its character, or 0 if the character is broken. */
    private static int following(byte[] bytes, int at, int end) {
        int more = Integer.numberOfLeadingZeros(~bytes[at] << 24) - 1;
        if (more < 1 || more >= LEAST.length || more >= end - at) {
            return 0;
        }
        int point = bytes[at] & 0x3f >> more;
        for (int i = 1; i <= more; i++) {
            if ((bytes[at + i] & 0xc0) != 0x80) {
                return 0;
            }
            point = point << 6 | bytes[at + i] & 0x3f;
        }
        boolean surrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
        return point < LEAST[more] || point > Character.MAX_CODE_POINT || surrogate ? 0 : more;
    }
}
