package ballast.sandbox;

/** One line of tasks.tsv: a task as the engine counted it. */
public record TaskRecord(String queryId, String vertex, int task, String table, long rows,
                         long millis) {
    static final String HEADER = "query_id\tvertex\ttask\ttable\trows\tmillis";

    static TaskRecord parse(String line) {
        String[] fields = line.split("\t");
        return new TaskRecord(fields[0], fields[1], Integer.parseInt(fields[2]), fields[3],
            Long.parseLong(fields[4]), Long.parseLong(fields[5]));
    }
}
