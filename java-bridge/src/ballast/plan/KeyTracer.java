package ballast.plan;

import ballast.plan.Source.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewJoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Follows an insert's keys up to the table scans. It serves the estimate alone: a wrong trace costs
 * speed, never rows.
 */
final class KeyTracer {
    /** A union of a thousand tables is not worth a thousand estimates. */
    private static final int MAX_SOURCES = 64;

    /** Each join traces its sides more than once, which a deep tree of them would multiply. */
    private static final int MAX_STEPS = 20_000;

    final Graph graph;

    private final AtomicInteger steps;
    private final List<Source> sources = new ArrayList<>();
    private boolean lost;

    private KeyTracer(Graph graph, AtomicInteger steps) {
        this.graph = graph;
        this.steps = steps;
    }

    /** A source for each branch of a union, or none if some branch cannot be followed. */
    static List<Source> trace(Insert insert) {
        KeyTracer tracer = new KeyTracer(insert.graph, new AtomicInteger());
        int first = Utilities.getDPColOffset(insert.desc());
        for (Operator<?> sink : insert.sinks) {
            List<String> names = insert.graph.outputNames(sink);
            List<ExprNodeDesc> keys = new ArrayList<>();
            for (int i = first; i < first + insert.dynamicKeys(); i++) {
                // Only the name matters: the first operator upstream replaces the column.
                keys.add(i >= names.size() ? null : new ExprNodeColumnDesc(
                    TypeInfoFactory.voidTypeInfo, names.get(i), null, false));
            }
            tracer.followInput(sink, new Source(keys));
        }
        return tracer.lost ? Collections.emptyList() : tracer.sources;
    }

    /** The operator's output {@code columns} in terms of the one scan they come from, or null. */
    List<ExprNodeDesc> atScan(Operator<?> operator, List<ExprNodeDesc> columns) {
        KeyTracer side = new KeyTracer(graph, steps);
        side.followOutput(operator, new Source(columns));
        return side.lost || side.sources.size() != 1 ? null : side.sources.get(0).keys;
    }

    /** {@code source} is in terms of what the operator puts out. */
    private void followOutput(Operator<?> operator, Source source) {
        Object desc = operator.getConf();
        if (steps.incrementAndGet() > MAX_STEPS) {
            lost = true;
        } else if (operator instanceof TableScanOperator) {
            arrive((TableScanOperator) operator, source);
        } else if (desc instanceof JoinDesc) {
            JoinSide side = JoinSide.choose(this, operator, source);
            lost |= side == null;
            if (side != null) {
                side.feeders.forEach(feeder -> followOutput(feeder, side.source));
            }
        } else if (desc instanceof LateralViewJoinDesc) {
            LateralViewJoinDesc join = (LateralViewJoinDesc) desc;
            Operator<?> rows = operator.getParentOperators().get(0);
            List<String> kept = join.getOutputInternalColNames().subList(0, join.getNumSelColumns());
            followOutput(rows, source.related(Relation.EXPLODED).through(
                name -> kept.contains(name) ? operator.getColumnExprMap().get(name) : null));
        } else {
            followInput(operator, across(desc, source));
        }
    }

    private void followInput(Operator<?> operator, Source source) {
        List<Operator<?>> feeders = graph.parents(operator);
        if (feeders.isEmpty()) {
            feeders = JoinSide.shuffled(graph, operator);
        }
        lost |= feeders.isEmpty();
        for (Operator<?> feeder : feeders) {
            if (!lost) {
                followOutput(feeder, source);
            }
        }
    }

    /** From an operator's output to its input. Those not named here pass their columns on. */
    private static Source across(Object desc, Source source) {
        if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
            SelectDesc select = (SelectDesc) desc;
            return source.through(
                Expressions.byName(select.getOutputColumnNames(), select.getColList()));
        } else if (desc instanceof FilterDesc) {
            return source.filtered(((FilterDesc) desc).getPredicate());
        } else if (desc instanceof ReduceSinkDesc) {
            return source.through(shuffledColumns((ReduceSinkDesc) desc));
        } else if (desc instanceof GroupByDesc) {
            GroupByDesc group = (GroupByDesc) desc;
            return source.related(Relation.GROUPED).through(group.isGroupingSetsPresent()
                ? name -> null : Expressions.byName(group.getOutputColumnNames(), group.getKeys()));
        } else if (desc instanceof LimitDesc) {
            return source.related(Relation.GROUPED);
        } else if (desc instanceof UDTFDesc || desc instanceof ScriptDesc) {
            return source.related(Relation.EXPLODED).through(name -> null);
        }
        return source;
    }

    private static Function<String, ExprNodeDesc> shuffledColumns(ReduceSinkDesc sink) {
        Function<String, ExprNodeDesc> keys =
            Expressions.byName(sink.getOutputKeyColumnNames(), sink.getKeyCols());
        Function<String, ExprNodeDesc> values =
            Expressions.byName(sink.getOutputValueColumnNames(), sink.getValueCols());
        return name -> (name.startsWith(Utilities.ReduceField.KEY + ".") ? keys : values)
            .apply(name.substring(name.indexOf('.') + 1));
    }

    /** Virtual columns are lost here, and so is the temporary file between two MapReduce jobs. */
    private void arrive(TableScanOperator scan, Source source) {
        Table table = scan.getConf() == null ? null : scan.getConf().getTableMetadata();
        if (table == null || sources.size() == MAX_SOURCES) {
            lost = true;
            return;
        }
        Map<String, ExprNodeDesc> columns = new HashMap<>();
        for (FieldSchema column : table.getAllCols()) {
            columns.put(column.getName(), new ExprNodeColumnDesc(
                TypeInfoUtils.getTypeInfoFromTypeString(column.getType()), column.getName(), null,
                table.isPartitionKey(column.getName())));
        }
        sources.add(source.through(columns::get).at(scan, (MapWork) graph.work(scan)));
    }
}
