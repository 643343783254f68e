package ballast.task.writers;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.io.WritableComparator;
import org.apache.orc.impl.DynamicByteArray;
import org.apache.orc.impl.DynamicIntArray;
import org.apache.orc.impl.StringRedBlackTree;

/**
 * The keys of an ORC dictionary, in the order that they came. They stay in ORC's own pages, so ORC counts
 * and writes them itself. This reads those pages directly, since ORC divides twice for each access.
 */
final class KeyPages {
    static final int OFFSETS_IN_PAGE = 4096;
    private static final int BYTES_IN_PAGE = 32 * 1024;
    private static final Field TEXT = FieldUtils.getField(StringRedBlackTree.class, "byteArray", true);
    private static final Field OFFSETS = FieldUtils.getField(StringRedBlackTree.class, "keyOffsets", true);
    private static final Field TEXT_PAGES = FieldUtils.getField(DynamicByteArray.class, "data", true);
    private static final Field TEXT_PAGE = FieldUtils.getField(DynamicByteArray.class, "chunkSize", true);
    private static final Field OFFSET_PAGES = FieldUtils.getField(DynamicIntArray.class, "data", true);
    private static final Field OFFSET_PAGE = FieldUtils.getField(DynamicIntArray.class, "chunkSize", true);

    private final DynamicByteArray text;
    private final DynamicIntArray offsets;
    private byte[][] textPages;
    private int[][] offsetPages;

    /** Moves the keys of one dictionary to another. */
    KeyPages(StringRedBlackTree from, StringRedBlackTree to) throws IllegalAccessException {
        text = (DynamicByteArray) TEXT.get(from);
        offsets = (DynamicIntArray) OFFSETS.get(from);
        TEXT.set(to, text);
        OFFSETS.set(to, offsets);
        findPages();
    }

    static boolean fits(StringRedBlackTree tree) throws IllegalAccessException {
        return Stream.of(TEXT, OFFSETS, TEXT_PAGES, TEXT_PAGE, OFFSET_PAGES, OFFSET_PAGE)
            .allMatch(Objects::nonNull) && TEXT_PAGE.getInt(TEXT.get(tree)) == BYTES_IN_PAGE
            && OFFSET_PAGE.getInt(OFFSETS.get(tree)) == OFFSETS_IN_PAGE;
    }

    private void findPages() {
        try {
            textPages = (byte[][]) TEXT_PAGES.get(text);
            offsetPages = (int[][]) OFFSET_PAGES.get(offsets);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    void add(byte[] bytes, int start, int length) {
        offsets.add(text.add(bytes, start, length));
        if (text.size() / BYTES_IN_PAGE >= textPages.length
            || offsets.size() / OFFSETS_IN_PAGE >= offsetPages.length) {
            findPages(); // ORC replaces a list of pages that is full
        }
    }

    /** Where a key starts among the bytes of all. It ends where the next starts. */
    int start(int key) {
        return key == offsets.size() ? text.size()
            : offsetPages[key / OFFSETS_IN_PAGE][key & OFFSETS_IN_PAGE - 1];
    }

    int byteAt(int place) {
        return textPages[place / BYTES_IN_PAGE][place & BYTES_IN_PAGE - 1] & 0xff;
    }

    boolean matches(int key, byte[] bytes, int start, int length) {
        int place = start(key);
        if (start(key + 1) - place != length) {
            return false;
        }
        int count;
        for (int done = 0; done < length; done += count) {
            int at = place + done & BYTES_IN_PAGE - 1;
            count = Math.min(length - done, BYTES_IN_PAGE - at);
            if (WritableComparator.compareBytes(textPages[(place + done) / BYTES_IN_PAGE], at, count, bytes,
                start + done, count) != 0) {
                return false;
            }
        }
        return true;
    }

    /** Returns the key's length. */
    int write(int key, OutputStream out) throws IOException {
        int place = start(key);
        int length = start(key + 1) - place;
        int at = place & BYTES_IN_PAGE - 1;
        if (length > 0 && length <= BYTES_IN_PAGE - at) {
            out.write(textPages[place / BYTES_IN_PAGE], at, length);
        } else {
            text.write(out, place, length);
        }
        return length;
    }

    long hash(int key, long seed) {
        int place = start(key);
        int length = start(key + 1) - place;
        int at = place & BYTES_IN_PAGE - 1;
        if (length <= BYTES_IN_PAGE - at) {
            return hash(textPages[place / BYTES_IN_PAGE], at, length, seed);
        }
        byte[] whole = new byte[length];
        text.setByteBuffer(ByteBuffer.wrap(whole), place, length);
        return hash(whole, 0, length, seed);
    }

    /** A hash in which every byte, and the seed, can change every bit. */
    static long hash(byte[] bytes, int start, int length, long seed) {
        long hash = mix(seed + length);
        int end = start + length;
        int at = start;
        for (; at < end - 3; at += 4) {
            hash = mix(hash ^ (bytes[at] & 0xff | (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff) << 16
                | (bytes[at + 3] & 0xffL) << 24));
        }
        int rest = 0;
        for (; at < end; at++) {
            rest = rest << 8 | bytes[at] & 0xff;
        }
        return mix(mix(hash ^ rest));
    }

    private static long mix(long value) {
        long product = value * 0x9E3779B97F4A7C15L;
        return product ^ product >>> 32;
    }
}
