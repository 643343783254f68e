package ballast.task.lanes;

/** The size of some rows: the bytes that they would add to a file, and the memory that a copy takes. */
final class Weight {
    /** A number or a date counts as this many bytes, and a text as its length plus half of this. */
    static final int NUMBER_BYTES = 8;
    /** What Java's objects and arrays add for each value. */
    private static final int VALUE_MEMORY = 32;

    /** NULLs and partition keys add nothing to this. */
    long bytes;
    long memory;

    /**
     * Adds so many values, of {@code length} bytes in all. They count for the file only if {@code written}.
     */
    void add(long values, long length, boolean written) {
        bytes += written ? length : 0;
        memory += values * VALUE_MEMORY + length;
    }
}
