package ballast.task.writers;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.io.Text;
import org.apache.orc.impl.DynamicIntArray;
import org.apache.orc.impl.StringRedBlackTree;

/**
 * ORC's dictionary of a text column, with a hash table in place of its red-black tree. The keys are sorted
 * when ORC walks them at the end of a stripe. It gives the same numbers, order and size in memory as the
 * tree, so the file has the same bytes. It extends the tree, which is the one type that every ORC accepts.
 */
final class HashDictionary extends StringRedBlackTree {
    /** The ints in a page of the table, and in a page of the tree's links, of which each key has two. */
    private static final int PAGE = 8192;
    private static final Field LINKS = FieldUtils.getField(StringRedBlackTree.class, "data", true);
    private static final Field LINK_PAGE = FieldUtils.getField(DynamicIntArray.class, "chunkSize", true);

    /** Random, so that no set of keys collides in every run. The file's bytes do not depend on it. */
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final KeyPages keys;
    /**
     * The hash table, in pages; null until it is needed. A free slot is 0. Any other has a key's number plus
     * 1 in the bits of {@link #mask}, and some of the key's hash in the bits above.
     */
    private int[][] table;
    private int mask;
    private SortedKeys sorted;

    private HashDictionary(StringRedBlackTree tree) throws IllegalAccessException {
        super(KeyPages.OFFSETS_IN_PAGE);
        keys = new KeyPages(tree, this);
        size = tree.size();
        root = size == 0 ? SortedKeys.NONE : 0;
    }

    /**
     * A dictionary that takes over the keys so far. Null if {@code dictionary} is not a tree that is known.
     */
    static HashDictionary inPlaceOf(Object dictionary) throws IllegalAccessException {
        if (dictionary.getClass() != StringRedBlackTree.class) {
            return null;
        }
        StringRedBlackTree tree = (StringRedBlackTree) dictionary;
        return KeyPages.fits(tree) && LINKS != null && LINK_PAGE.getInt(LINKS.get(tree)) == PAGE
            ? new HashDictionary(tree) : null;
    }

    @Override
    public int add(byte[] bytes, int start, int length) {
        if (table == null) {
            fillTable();
        }
        long hash = KeyPages.hash(bytes, start, length, seed);
        int tag = (int) hash & ~mask;
        int at = (int) (hash >>> Integer.SIZE) & mask;
        for (int slot = slot(at); slot != 0; slot = slot(at)) {
            if ((slot & ~mask) == tag && keys.matches((slot & mask) - 1, bytes, start, length)) {
                return (slot & mask) - 1;
            }
            at = at + 1 & mask;
        }
        keys.add(bytes, start, length);
        root = 0;
        table[at / PAGE][at & PAGE - 1] = tag | ++size;
        if (isCrowded()) {
            table = null;
        }
        return size - 1;
    }

    @Override
    public int add(Text value) {
        return add(value.getBytes(), 0, value.getLength());
    }

    @Override
    public int add(String value) {
        return add(new Text(value));
    }

    private int slot(int at) {
        return table[at / PAGE][at & PAGE - 1];
    }

    /** The table doubles when it is 3/4 full. So a key takes 5 to 11 bytes of it, and took 8 of the tree. */
    private boolean isCrowded() {
        return size > mask / 4 * 3;
    }

    /** Rebuilds the table from the keys, so that an old table and a new one are never in memory together. */
    private void fillTable() {
        sorted = null;
        mask = PAGE - 1;
        while (isCrowded()) {
            mask = 2 * mask + 1;
        }
        table = new int[mask / PAGE + 1][PAGE];
        for (int key = 0; key < size; key++) {
            long hash = keys.hash(key, seed);
            int at = (int) (hash >>> Integer.SIZE) & mask;
            while (slot(at) != 0) {
                at = at + 1 & mask;
            }
            table[at / PAGE][at & PAGE - 1] = (int) hash & ~mask | key + 1;
        }
    }

    private SortedKeys sorted() {
        if (sorted == null) {
            table = null;
            sorted = new SortedKeys(keys, size);
        }
        return sorted;
    }

    @Override
    protected int getLeft(int key) {
        return sorted().child(key, false);
    }

    @Override
    protected int getRight(int key) {
        return sorted().child(key, true);
    }

    /**
     * ORC calls this for a column that it writes with no dictionary after all. Hive 3's ORC has another way,
     * and never calls it.
     */
    @Override
    public int writeTo(OutputStream out, int key) throws IOException {
        return keys.write(key, out);
    }

    @Override
    public void clear() {
        super.clear();
        table = null;
        sorted = null;
    }

    /** ORC ends a stripe by this size, so it includes the links that the tree would have had. */
    @Override
    public long getSizeInBytes() {
        return super.getSizeInBytes() + (2L * size + PAGE - 1) / PAGE * PAGE * Integer.BYTES;
    }
}
