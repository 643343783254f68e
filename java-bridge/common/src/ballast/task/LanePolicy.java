package ballast.task;

/** What the library allows the gates of one insert. The edit `lanes` in protocol/reply.json explains each. */
public final class LanePolicy {
    public String folder;
    public String tallies;
    public String[][] expected;
    public long anyValue;
    public double leastShare;
    public long leastRows;
    public int tellingRows;
    public int fewRuns;
    public double deviations;
    public int[] witnesses;
    public int mostOpen;
    public int mostWriter;
    public double writerBytes;
    public double reservedBytes;
    public double heapShare;
    public boolean removesEarlier;
    public boolean batches;

    /** The library knows only the heap that a task should have. */
    int mostOpen(long heap) {
        return (int) Math.min(mostOpen, Math.max(heap - reservedBytes, 0) * heapShare / writerBytes);
    }
}
