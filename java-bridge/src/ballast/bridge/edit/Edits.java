package ballast.bridge.edit;

import ballast.bridge.base.Trouble;
import ballast.bridge.read.Plan;
import ballast.bridge.rebuild.Overrides;
import ballast.bridge.rebuild.Rebuild;
import ballast.bridge.rebuild.Specification;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/**
 * Makes a list of the library's edits to one statement, all of them or none. Each adds to one
 * {@link Specification}, and only then is the statement rebuilt.
 */
public final class Edits {
    private final HiveConf conf;
    private final Overrides overrides;

    public Edits(HiveConf conf, Overrides overrides) {
        this.conf = conf;
        this.overrides = overrides;
    }

    /** Makes edits to a statement that is yet to be compiled. */
    public void apply(Iterable<JsonNode> edits, ASTNode query) throws Exception {
        Rebuild.make(specify(edits, query, null, null), Collections.emptyList(), conf, overrides);
    }

    /**
     * Makes edits to a compiled plan. {@code scratch} is the statement's folder for what tasks leave behind,
     * or null if no edit needs one.
     */
    public void apply(Iterable<JsonNode> edits, Plan plan, Path scratch) throws Exception {
        Rebuild.make(specify(edits, null, plan, scratch), plan.roots, conf, overrides);
    }

    /** The edits of all the steps in a reply's `after`, which has a step for each insert. */
    public static List<JsonNode> ofSteps(JsonNode steps) {
        List<JsonNode> edits = new ArrayList<>();
        steps.forEach(step -> step.get("edits").forEach(edits::add));
        return edits;
    }

    private Specification specify(Iterable<JsonNode> edits, ASTNode query, Plan plan, Path scratch)
        throws Exception {
        Specification wanted = new Specification();
        for (JsonNode edit : edits) {
            Instruction instruction = new Instruction(edit, conf, query, plan, scratch);
            kind(edit.path("edit").asText()).specify(instruction, wanted);
        }
        return wanted;
    }

    /** A kind's class is loaded only when it is asked for, so one that cannot load harms no other. */
    private static Edit kind(String name) throws Trouble {
        switch (name) {
            case "set": return new SetEdit();
            case "drop-clause": return new DropClauseEdit();
            case "sort-by-keys": return new SortByKeysEdit();
            case "rewrite": return new RewriteEdit();
            case "limit-partitions": return new LimitPartitionsEdit();
            case "keep-row-counts": return new KeepRowCountsEdit();
            case "join-branches": return new JoinBranchesEdit();
            case "renumber": return new RenumberEdit();
            case "survive-restart": return new SurviveRestartEdit();
            case "tally": return new TallyEdit();
            case "route": return new RouteEdit();
            case "lanes": return new LanesEdit();
            case "blocks": return new BlocksEdit();
            case "statistics": return new StatisticsEdit();
            case "batch": return new BatchEdit();
            case "load": return new LoadEdit();
            default: throw new Trouble("the library asks for an edit that the jar does not know");
        }
    }
}
