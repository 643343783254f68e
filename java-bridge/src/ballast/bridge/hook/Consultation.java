package ballast.bridge.hook;

import ballast.bridge.base.Site;
import ballast.bridge.base.Trouble;
import ballast.bridge.host.Decider;
import ballast.bridge.host.Host;
import ballast.bridge.read.Heap;
import ballast.bridge.read.Hosting;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Privacy;
import ballast.bridge.read.Scans;
import ballast.bridge.read.Slots;
import ballast.bridge.read.Syntax;
import ballast.bridge.read.Tables;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;

/** One hook's request to the library. It grows with each answer that the library asks for. */
final class Consultation {
    private static final String FILES = "the file system or YARN";

    final ObjectNode request;

    private final Statement statement;
    private final Settings settings;
    private final long budgetMillis;
    private HiveConf conf;
    private Plan plan;
    private Collection<ReadEntity> inputs = Collections.emptyList();
    private long deadline;
    private volatile Supplier<String> activity = () -> FILES;

    /** The statement's hooks together wait for at most {@code budgetMillis}. */
    Consultation(String hook, HiveConf conf, Statement statement, Settings settings, long budgetMillis) {
        this.conf = conf;
        this.statement = statement;
        this.settings = settings;
        this.budgetMillis = budgetMillis;
        request = settings.newRequest(hook).put("logs_values", Site.logsValues())
            .put("user", Objects.toString(SessionState.get().getUserName(),
                SessionState.getUserFromAuthenticator()));
        Hosting.describe(request.putObject("hive"), conf, settings.wanted);
    }

    /**
     * Adds the statement's parsed text. If it cannot be parsed, only the moves and the advice that need it
     * are lost.
     */
    void addText(String command) {
        ObjectNode json = request.putObject("statement");
        try {
            json.put("redacted", Privacy.redacts(conf, command));
            Pair<String, JsonNode> parsed = statement.parsed;
            if (parsed == null || !parsed.getKey().equals(command)) {
                parsed = Pair.of(command, Syntax.describe(command, conf));
                statement.parsed = parsed;
            }
            json.set("syntax", parsed.getValue());
        } catch (Exception | StackOverflowError | LinkageError e) {
            json.put("fault", Trouble.describe(e));
        }
    }

    /**
     * Notes a plan, which was compiled with {@code planConf}, and asks Hive's authorizer about its tables.
     * Returns the rest of the work, which describes the plan and asks the library.
     */
    Callable<JsonNode> about(Plan compiled, HiveConf planConf, Collection<ReadEntity> read) throws Exception {
        inputs = read;
        plan = compiled;
        conf = planConf;
        Map<String, Table> tables = new LinkedHashMap<>();
        Stream.concat(Tables.of(inputs).stream(), plan.tables().stream())
            .forEach(table -> tables.put(table.getFullyQualifiedName(), table));
        Set<String> closed = new HashSet<>();
        for (Table table : tables.values()) {
            if (!Privacy.mayRead(conf, table)) {
                closed.add(table.getFullyQualifiedName());
            }
        }
        boolean masking = Privacy.transforms(conf, tables.values());
        ((ObjectNode) request.get("statement")).put("masking", masking);
        request.put("private_values",
            !closed.isEmpty() || !Site.logsValues() || masking || Privacy.hasGuardedView(conf,
                tables.values()));
        return () -> {
            addPlan(tables, closed);
            return ask();
        };
    }

    private void addPlan(Map<String, Table> tables, Set<String> closed) throws Exception {
        awaits(FILES);
        Scans scans = new Scans(conf, inputs);
        ObjectNode json = request.putObject("tables");
        tables.forEach((name, table) ->
            scans.describe(Tables.describe(json, table, conf).put("closed", closed.contains(name)), table));
        ((ObjectNode) request.get("hive")).put("slots", Slots.count(conf)).put("heap", Heap.bytes(conf))
            .put("split_slots", Slots.countForSplits(conf));
        boolean writes = !plan.inserts.isEmpty() || plan.changesPartitions();
        plan.describe(request.putObject("plan"), writes ? scans : null);
        // The library weighs no plans for a small or an excluded statement, so nothing is listed for one.
        if (scans.readsText() && scans.describedBytes() >= settings.minBytes
            && settings.allowsAny(plan.written())) {
            scans.addSuffixes();
        }
        if (writes) {
            addHiddenText(tables.values());
        }
    }

    /**
     * Adds the text that the compiler puts into a statement: its views, and the DEFAULTs of columns left out.
     */
    private void addHiddenText(Collection<Table> tables) {
        ObjectNode json = (ObjectNode) request.get("statement");
        boolean defaults = false;
        for (JsonNode node : json.at("/syntax/nodes")) {
            defaults |= StringUtils.indexOfAny(node.path(0).asText(), "TOK_TABCOLNAME",
                "TOK_DEFAULT_VALUE") == 0;
        }
        try {
            for (Table table : tables) {
                if (table.isView()) {
                    json.withArray("views").add(Syntax.describe(table.getViewExpandedText(), conf));
                } else if (defaults && plan.writes(table)) {
                    Hive.get(conf).getDefaultConstraintList(table.getDbName(), table.getTableName())
                        .forEach(column -> json.withArray("defaults").add(column.getDefault_value()));
                }
            }
        } catch (Exception | StackOverflowError | LinkageError e) {
            json.put("fault", Trouble.describe(e));
        }
    }

    /**
     * Does the work on another thread, which is abandoned if time runs out. Only that thread may call {@link
     * #ask}.
     */
    JsonNode within(Callable<JsonNode> work) throws Exception {
        long start = System.nanoTime();
        deadline = start + TimeUnit.MILLISECONDS.toNanos(budgetMillis) - statement.waitedNanos;
        try {
            return Decider.within(millisLeft(), () -> activity.get(), work);
        } finally {
            statement.waitedNanos += System.nanoTime() - start;
        }
    }

    /** Names what is being waited for, for the message if time runs out. */
    void awaits(String what) {
        activity = () -> what;
    }

    JsonNode ask() throws Exception {
        Trouble.unless(!Thread.currentThread().isInterrupted(), "the decision was given up");
        Host host = new Host(conf, plan, inputs, request.path("private_values").asBoolean());
        activity = host::activity;
        JsonNode reply = Decider.ask(request.put("millis_left", millisLeft()), host);
        Trouble.unless(!reply.has("error"), reply.path("error").asText());
        request.set("memo", reply.get("memo"));
        return reply;
    }

    private long millisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
    }
}
