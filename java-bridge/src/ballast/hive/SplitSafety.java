package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Repeatability;
import ballast.plan.Shuffle;
import ballast.version.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.thrift.TException;

/** Whether every batch would see the rows that the one statement sees. */
final class SplitSafety {
    private static final List<String> CLOCKS =
        Arrays.asList("current_timestamp", "current_date", "unix_timestamp");
    private static final String VARIES = "its rows may not be the same on every scan: ";
    private static final String READS_TARGET = "it reads its own target, which earlier ranges would change";

    private SplitSafety() {
    }

    /** {@code inputs} are the tables and views that the statement reads. */
    static void check(SplitText text, Table target, Collection<Table> inputs, Collection<Graph> graphs,
                      HiveConf conf) throws Exception {
        SplitRefusal.unless(!"none".equals(conf.getVar(HiveConf.ConfVars.HIVE_QUOTEDID_SUPPORT)),
            "names in backticks are patterns in this session");
        SplitRefusal.unless(!conf.getBoolean("hive.error.on.empty.partition", false),
            "hive.error.on.empty.partition is on, and a range may be empty");
        SplitRefusal.unless(!target.isNonNative(), "a storage handler lays out the table");
        SplitRefusal.unless(!Insert.hasUnion(target), Insert.UNION_FAULT);
        checkSyntax(text.root, target);
        checkDefaults(text.root, target, conf);
        for (Table input : inputs) {
            if (input.isView()) {
                checkSyntax(new SplitText(input.getViewExpandedText(), conf).root, target);
            } else if (!input.getFullyQualifiedName().equals(target.getFullyQualifiedName())) {
                SplitRefusal.unless(!Objects.equals(input.getDataLocation(), target.getDataLocation()),
                    READS_TARGET);
            }
        }
        List<Operator<?>> operators = new ArrayList<>();
        graphs.forEach(graph -> operators.addAll(graph.operators()));
        operators.removeIf(SplitSafety::isHivesOwn);
        String obstacle = Repeatability.obstacle(operators);
        SplitRefusal.unless(obstacle == null, VARIES + obstacle);
    }

    /** The compiler leaves no trace of these in the plan: it turns the clock into a constant. */
    private static void checkSyntax(ASTNode root, Table target) throws SplitRefusal, SemanticException {
        for (ASTNode reference : Syntax.find(root, Tokens.TOK_TABREF)) {
            SplitRefusal.unless(reference.getParent() == root
                || !Syntax.qualified((ASTNode) reference.getChild(0))
                .equalsIgnoreCase(target.getFullyQualifiedName()), READS_TARGET);
        }
        for (ASTNode call : Syntax.find(root, Tokens.TOK_FUNCTION)) {
            SplitRefusal.unless(call.getChildCount() > 1
                || !CLOCKS.contains(SplitText.name(call.getChild(0))), VARIES + "it reads the clock");
        }
        SplitRefusal.unless(Syntax.find(root, Tokens.TOK_LIMIT).isEmpty(), VARIES + "it has a LIMIT");
        SplitRefusal.unless(Syntax.find(root, Tokens.TOK_TABLESPLITSAMPLE).isEmpty(),
            VARIES + "it samples blocks");
    }

    private static void checkDefaults(ASTNode root, Table target, HiveConf conf)
        throws SplitRefusal, HiveException, TException {
        if (!Syntax.find(root, Tokens.TOK_TABCOLNAME).isEmpty()
            || !Syntax.find(root, Tokens.TOK_DEFAULT_VALUE).isEmpty()) {
            SplitRefusal.unless(Hive.get(conf).getDefaultConstraintList(target.getDbName(),
                target.getTableName()).stream().map(column -> column.getDefault_value())
                .noneMatch(value -> value.matches("(?is).*current_(date|timestamp).*")),
                VARIES + "a column's DEFAULT reads the clock");
        }
    }

    /** Column statistics, and the filters of a semijoin. Neither is in the rows. */
    private static boolean isHivesOwn(Operator<?> operator) {
        return operator.getConf() instanceof GroupByDesc && ((GroupByDesc) operator.getConf())
            .getAggregators().stream().map(call -> call.getGenericUDAFName())
            .anyMatch(name -> Shuffle.isSketch(name) || name.equals("bloom_filter"));
    }
}
