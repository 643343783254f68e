package ballast.sandbox;

import java.util.List;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;

/**
 * One line of tasks.tsv: a task as the engine counted it.
 *
 * @param inputs the vertices that must end before it can begin
 */
public record TaskRecord(String queryId, String vertex, int task, String table, long rows,
                         long millis, List<String> inputs) {
    static final String HEADER = "query_id\tvertex\ttask\ttable\trows\tmillis";

    static TaskRecord parse(String line, Properties inputs) {
        String[] fields = line.split("\t");
        return new TaskRecord(fields[0], fields[1], Integer.parseInt(fields[2]), fields[3],
            Long.parseLong(fields[4]), Long.parseLong(fields[5]),
            List.of(StringUtils.split(inputs.getProperty(fields[1], ""), ',')));
    }
}
