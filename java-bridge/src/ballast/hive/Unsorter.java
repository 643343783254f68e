package ballast.hive;

import ballast.plan.Expressions;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.plan.Source;
import ballast.version.Vars;
import ballast.version.Version;
import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.plan.MapWork;

/**
 * Takes away a sorted shuffle that Hive chose by its own estimate, where the library finds the job
 * faster without. What is left is the plan that Hive makes for few partitions, and needs no routing.
 */
final class Unsorter {
    private static final String SORTING = Version.DIALECT.sortSetting().varname;
    private static final String NEVER = "-1";
    /** Any other threshold is someone's own limit on open files. */
    private static final String BY_ESTIMATE = "0";

    private Unsorter() {
    }

    /** One insert, which asks for no order, and whose mappers feed the sorted shuffle. */
    static boolean isCandidate(Trial stock, ASTNode query, HiveConf conf) {
        if (Version.DIALECT.sortsAlways(conf) || !BY_ESTIMATE.equals(conf.getTrimmed(SORTING))
            || stock.readings.size() != 1 || Syntax.inserts(query).size() != 1
            || Syntax.countSorts(query) > 0 || Syntax.distributes(query)) {
            return false;
        }
        Reading reading = stock.readings.get(0);
        Insert insert = reading.insert;
        return reading.shape == Insert.Shape.SORTED && reading.shuffle != null
            && (insert.buckets() == 0 || reading.noShuffle == null) && reading.shuffle.senders.size() == 1
            && insert.graph.vertex(reading.shuffle.senders.get(0)) instanceof MapWork
            && !Insert.hasUnion(insert.table()) && Version.DIALECT.sortFault(insert.table()) == null
            && reading.sources.stream().allMatch(Unsorter::hasCurrentStatistics);
    }

    /** The metastore also serves a column's statistics that later writes have made stale. */
    private static boolean hasCurrentStatistics(Source source) {
        Table table = source.scan.getConf().getTableMetadata();
        return Expressions.columns(source.keys).keySet().stream().allMatch(column -> table.isPartitioned()
            ? table.getPartColNames().contains(column)
            : StatsSetupConst.areColumnStatsUptoDate(table.getParameters(), column));
    }

    static void consider(Trial stock, String command, Settings settings, Statement statement, HiveConf conf)
        throws Exception {
        JsonNode reply = new Consultation(conf, settings, stock.inputs).ask(stock.readings.get(0),
            (request, insert) -> {
                request.put("compiling", true);
                insert.put("may_unsort", true);
            });
        statement.mayUnsort = reply.at("/record/cause").asText().equals("unsorted")
            && proves(stock, new Trial(conf, command, copy -> copy.set(SORTING, NEVER), tree -> { }));
        JsonNode order = reply.path("changes");
        if (statement.mayUnsort && order.has("unsort")) {
            // The compiler copies this limit into the plan, where it holds whatever fails later.
            JsonNode perNode = order.path("limits").path(Vars.MAX_PARTITIONS_PER_NODE.varname);
            if (perNode.isNumber()) {
                statement.set(conf, Vars.MAX_PARTITIONS_PER_NODE.varname, perNode.asText());
            }
            statement.unsorted = order.get("unsort");
            statement.set(conf, SORTING, NEVER);
        }
    }

    private static boolean proves(Trial stock, Trial unsorted) {
        if (unsorted.optimized != stock.optimized || unsorted.readings.size() != 1) {
            return false;
        }
        Reading after = unsorted.readings.get(0);
        int buckets = after.insert.buckets();
        return after.shape == (buckets > 0 ? Insert.Shape.BUCKET_LOCKED : Insert.Shape.MAP_ONLY)
            && after.insert.reducers() == buckets
            && after.insert.fileOrder().equals(stock.readings.get(0).insert.fileOrder());
    }
}
