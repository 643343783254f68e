package ballast.bench;

import ballast.sandbox.Run;

/** Prints figures as the rows of a Markdown table, and remembers whether any was missed. */
final class Sheet {
    private boolean missed;

    void check(String what, boolean met, String format, Object... values) {
        System.out.printf("| %s | %s | %s |%n", what, String.format(format, values), met ? "met" : "MISSED");
        missed |= !met;
    }

    /** From the engine's counters and the table's own contents, not from what Ballast says. */
    void checkBalance(String what, Run run, String table, Contents written, int buckets, double most) {
        int reducers = run.writers(table).length;
        double ratio = run.busiest(table) / written.bound(reducers, buckets > 0);
        boolean fewFiles = written.files() <= (buckets > 0 ? written.partitions() * buckets
            : written.partitions() + reducers);
        check(what + ", " + reducers + " reducers", ratio <= most && fewFiles
                && run.decision().get("outcome").asText().equals("applied"),
            "%.3fx the bound; %d files in %d partitions; %s; %.1f s", ratio, written.files(),
            written.partitions(),
            run.decision().get("evidence").asText(), run.millis() / 1e3);
    }

    boolean missed() {
        return missed;
    }
}
