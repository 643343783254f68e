package ballast.bench;

import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The command line of the demo and of the figures. */
record Arguments(int rows, CommandLine line) {
    /** Exits with a message if it is wrong. Each of {@code options} takes a value. */
    static Arguments parse(String[] args, int defaultRows, String... options) {
        Options known = new Options().addOption(null, "rows", true, "");
        for (String option : options) {
            known.addOption(null, option, true, "");
        }
        try {
            CommandLine line = new DefaultParser().parse(known, args);
            String rows = line.getOptionValue("rows", "" + defaultRows);
            if (!line.getArgList().isEmpty() || !rows.matches("[1-9]\\d{3,7}")) {
                throw new ParseException(
                    "--rows takes a number from 1000 to 99999999, and there are no other arguments");
            }
            return new Arguments(Integer.parseInt(rows), line);
        } catch (ParseException e) {
            System.err.println("dev: " + e.getMessage());
            System.exit(2);
            return null;
        }
    }
}
