package ballast.bench;

/** Compares Ballast with the other plans of one race. A figure is left out if its plans did not run. */
record Comparison(Race race, Sheet sheet) {
    void note() {
        race.bestPeer().ifPresent(best -> noteSpeed("the fastest safe peer", best));
        noteSpeed("stock Hive", Plan.STOCK);
        noteSpeed(Spark.NAME, Spark.NAME);
        race.bestCandidate().ifPresent(best -> noteSpeed("the fastest other candidate", best));
        noteSize();
        notePrediction();
    }

    private void noteSpeed(String whom, String plan) {
        double own = race.median(Plan.BALLAST, "statement");
        double other = race.median(plan, "statement");
        if (!Double.isNaN(own + other)) {
            sheet.note(race.name + ": the speed against " + whom, "%.2fx: %.2f s against %.2f s of \"%s\"",
                other / own, own, other, plan);
        }
    }

    private void noteSize() {
        double bytes = race.median(Plan.BALLAST, "bytes") / race.median(Plan.STOCK, "bytes");
        if (!Double.isNaN(bytes)) {
            sheet.note(race.name + ": the table against stock Hive's",
                "%.3fx the bytes; %.0f files against %.0f", bytes, race.median(Plan.BALLAST, "files"),
                race.median(Plan.STOCK, "files"));
        }
    }

    private void notePrediction() {
        double measured = race.median(Plan.STOCK, "statement") / race.median(Plan.BALLAST, "statement");
        double predicted = race.median(Plan.BALLAST, "predicted_gain");
        if (!Double.isNaN(measured + predicted)) {
            sheet.note(race.name + ": the gain over stock", "predicted %.2fx, measured %.2fx: %+.0f%%",
                predicted, measured, 100 * (predicted / measured - 1));
        }
    }
}
