package ballast.bench;

import java.util.Arrays;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The command line of the demo and the benchmark. */
record Arguments(int rows, CommandLine line) {
    static Option valued(String name) {
        return new Option(null, name, true, "");
    }

    /** Exits with a message if the command line is wrong. */
    static Arguments parse(String[] args, int defaultRows, Option... options) {
        Options known = new Options().addOption(valued("rows"));
        Arrays.stream(options).forEach(known::addOption);
        try {
            CommandLine line = new DefaultParser().parse(known, args);
            String rows = line.getOptionValue("rows", "" + defaultRows);
            if (!line.getArgList().isEmpty() || !rows.matches("[1-9]\\d{3,8}")) {
                throw new ParseException(
                    "--rows takes a number from 1000 to 999999999, and there are no other arguments");
            }
            return new Arguments(Integer.parseInt(rows), line);
        } catch (ParseException e) {
            System.err.println("dev: " + e.getMessage());
            System.exit(2);
            return null;
        }
    }
}
