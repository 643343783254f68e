package ballast.task.routing;

/**
 * The library's permission for a feeder to cut its rows of one partition among several reducers, and the
 * limits on that. It is given only with proof that the rows repeat when a task runs twice.
 */
public final class Cutting {
    final String folder;
    final double slack;
    final long mostRows;

    /**
     * @param folder   for the {@linkplain Journal journals} of one reduce sink
     * @param slack    see {@link Pieces#suit}
     * @param mostRows that one feeder may move, since a later attempt holds them all in memory
     */
    public Cutting(String folder, double slack, long mostRows) {
        this.folder = folder;
        this.slack = slack;
        this.mostRows = mostRows;
    }
}
