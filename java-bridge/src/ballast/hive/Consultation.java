package ballast.hive;

import ballast.host.Decider;
import ballast.host.Host;
import ballast.host.Site;
import ballast.host.Trouble;
import ballast.plan.Reading;
import ballast.plan.Scans;
import ballast.plan.Source;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;

/** Puts the inserts of one plan to the library, all within one budget of time. */
final class Consultation {
    /** Adds what only the caller knows to a request and its insert, on the library's thread. */
    interface Addition {
        void add(ObjectNode request, ObjectNode insert) throws Exception;
    }

    final Scans scans;

    private final HiveConf conf;
    private final Settings settings;
    private final Collection<ReadEntity> inputs;
    private final long deadline;

    Consultation(HiveConf conf, Settings settings, Collection<ReadEntity> inputs) {
        this.conf = conf;
        this.settings = settings;
        this.inputs = inputs;
        scans = new Scans(conf, inputs);
        deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(settings.timeoutMillis);
    }

    /** For a statement that Ballast only comments on. The reply is empty if there is no comment. */
    JsonNode ask(Table table, List<Source> sources, Addition finish)
        throws IOException, Trouble, ExecutionException, HiveException {
        boolean closed = !Privacy.mayRead(conf, table);
        boolean hidden = closed || !Site.logsValues() || Privacy.hidesValues(conf, inputs, table);
        long millis = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
        return Decider.ask(new Host(conf, sources, hidden), millis, () -> {
            ObjectNode request = settings.newRequest().put("private_values", hidden);
            Describer.hive(request.putObject("hive"), conf);
            ArrayNode reads = request.putArray("reads");
            Splitter.tables(inputs).forEach(input -> reads.add(input.getFullyQualifiedName()));
            finish.add(request, request.putObject("insert").put("db", table.getDbName())
                .put("table", table.getTableName()).put("closed", closed));
            return request;
        });
    }

    JsonNode ask(Reading reading, Addition finish)
        throws IOException, Trouble, ExecutionException, HiveException {
        return ask(reading.insert.table(), reading.sources, (request, insert) -> {
            Describer.insert(insert, reading, scans, conf);
            finish.add(request, insert);
        });
    }
}
