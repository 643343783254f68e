package ballast.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.DummyStoreDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewForwardDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewJoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SMBJoinDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.ql.plan.UnionDesc;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.PartitionDef;

/**
 * What of an insert may differ when a task is run again. Reducers may take their rows from different
 * attempts of one feeder, so a row whose key is {@code rand()} can reach two of them, or none.
 *
 * <p>Each field is a reason, or null where the plan proves that nothing differs. The proof follows
 * every column from the scans to the file sink. An operator that it does not know spoils them all.
 */
public final class Variation {
    private static final List<Class<?>> PASSING = Arrays.asList(FileSinkDesc.class, ForwardDesc.class,
        UnionDesc.class, LateralViewForwardDesc.class, DummyStoreDesc.class);

    /** The partition or the bucket of a row. */
    public final String keys;
    /** Any column. */
    private final String values;
    private final Graph graph;
    private final Map<Operator<?>, Columns> known = new HashMap<>();
    private String rows;
    private String choice;
    /** Whether one row of a source may have become several by now. A filter then chooses among them. */
    private boolean multiplied;
    private boolean windowed;

    /** For each column that an operator puts out, why it may differ. */
    private static final class Columns {
        final Map<String, String> named = new HashMap<>();
        /** For the columns whose names are not known. */
        final String others;
        /** Those that have one value in each of a window's partitions. Null if there are none. */
        Set<String> steady;

        Columns(String others) {
            this.others = others;
        }

        String any() {
            return Repeatability.first(Stream.concat(Stream.of(others), named.values().stream()));
        }

        String of(String name) {
            return named.containsKey(name) ? named.get(name) : any();
        }

        String of(Collection<ExprNodeDesc> expressions) {
            return expressions == null ? null : Repeatability.first(Stream.concat(
                expressions.stream().map(Repeatability::ofExpression),
                Expressions.columns(expressions).keySet().stream().map(this::of)));
        }

        String of(ExprNodeDesc expression) {
            return of(Collections.singleton(expression));
        }

        boolean isSteady(ExprNodeDesc expression) {
            return steady != null
                && steady.containsAll(Expressions.columns(Collections.singleton(expression)).keySet());
        }

        /** The sides of a join use the same names, and a name then stands for all of its columns. */
        static Columns merge(List<Columns> all) {
            Columns merged = new Columns(Repeatability.first(all.stream().map(one -> one.others)));
            all.forEach(one -> one.named.keySet().forEach(name -> merged.named.put(name,
                Repeatability.first(all.stream().map(any -> any.named.getOrDefault(name, any.others))))));
            merged.steady = all.size() == 1 ? all.get(0).steady : null;
            return merged;
        }
    }

    Variation(Insert insert) {
        graph = insert.graph;
        List<String> ofKeys = new ArrayList<>();
        for (Operator<?> sink : insert.sinks) {
            Columns written = columns(sink);
            List<String> names = graph.outputNames(sink);
            insert.cellPositions().forEach(at -> ofKeys.add(at < 0 || at >= names.size() ? written.any()
                : written.of(names.get(at))));
            if (windowed && !insert.cellPositions().allMatch(at -> at >= 0 && at < names.size()
                && written.steady != null && written.steady.contains(names.get(at)))) {
                choice = choice != null ? choice : Repeatability.WINDOW;
            }
        }
        keys = Repeatability.first(ofKeys.stream());
        values = Repeatability.first(insert.sinks.stream().map(sink -> columns(sink).any()));
    }

    /** Which rows a feeder has, or their keys. Adding a shuffle needs both to repeat. */
    public String rowsOrKeys() {
        return keys != null ? keys : rows;
    }

    /** Anything at all. Cutting a feeder's rows of one partition needs every byte to repeat. */
    public String anything() {
        return rows != null ? rows : values;
    }

    /**
     * What ties one row to others: which are kept in place of others, as by LIMIT, or how a window numbers
     * rows of several partitions. Each attempt is right by itself, and a mixture of two is not.
     */
    public String choice() {
        return choice;
    }

    private void noteRows(String reason) {
        rows = rows != null ? rows : reason;
    }

    private void noteChoice(String reason) {
        noteRows(reason);
        choice = choice != null ? choice : reason;
    }

    private Columns columns(Operator<?> operator) {
        if (!known.containsKey(operator)) {
            known.put(operator, operator instanceof TableScanOperator ? scan((TableScanOperator) operator)
                : across(operator, input(operator)));
        }
        return known.get(operator);
    }

    private Columns scan(TableScanOperator scan) {
        TableScanDesc desc = scan.getConf();
        if (desc == null || desc.getTableMetadata() == null) { // the files of an earlier job
            return new Columns(null);
        }
        Columns read = new Columns(Repeatability.first(Stream.concat(Stream.of(Repeatability.obstacle(desc)),
            ((MapWork) graph.work(scan)).getPathToPartitionInfo().values().stream().map(partition ->
                Repeatability.ofReader(partition.getSerdeClassName(),
                    partition.getInputFileFormatClassName())))));
        desc.getTableMetadata().getPartColNames().forEach(key -> read.named.put(key, null));
        noteRows(read.others);
        noteChoice(desc.getRowLimit() >= 0 ? Repeatability.LIMIT : null);
        return read;
    }

    /** A map join names the columns of a small side as they are before its reduce sink. */
    private Columns input(Operator<?> operator) {
        List<Operator<?>> inputs = graph.parents(operator);
        if (operator.getConf() instanceof JoinDesc) {
            for (Operator<?> sender : graph.senders(operator)) {
                if (!sendsBloomFilter(sender)) {
                    inputs.add(sender);
                    inputs.addAll(operator.getConf() instanceof MapJoinDesc ? graph.parents(sender)
                        : Collections.emptyList());
                }
            }
        } else if (inputs.isEmpty()) {
            inputs = JoinSide.shuffled(graph, operator);
        }
        return inputs.isEmpty() ? unknown(operator)
            : Columns.merge(inputs.stream().map(this::columns).collect(Collectors.toList()));
    }

    /** It only spares a join rows that would find no match. */
    private boolean sendsBloomFilter(Operator<?> sender) {
        return graph.parents(sender).stream().map(Operator::getConf)
            .anyMatch(desc -> desc instanceof GroupByDesc && ((GroupByDesc) desc).getAggregators().stream()
                .anyMatch(call -> call.getGenericUDAFName().equals("bloom_filter")));
    }

    private Columns spoiled(String reason) {
        noteRows(reason);
        return new Columns(reason);
    }

    private Columns unknown(Operator<?> operator) {
        return spoiled("the plan's " + operator.getName() + " operator is not known to repeat its rows");
    }

    private Columns across(Operator<?> operator, Columns in) {
        Object desc = operator.getConf();
        if (desc instanceof SelectDesc) {
            SelectDesc select = (SelectDesc) desc;
            return select.isSelStarNoCompute() ? in
                : compute(new Columns(null), "", select.getOutputColumnNames(), select.getColList(), in);
        } else if (desc instanceof FilterDesc) {
            return filter(((FilterDesc) desc).getPredicate(), in);
        } else if (desc instanceof ReduceSinkDesc) {
            return shuffle((ReduceSinkDesc) desc, in);
        } else if (desc instanceof GroupByDesc) {
            return group((GroupByDesc) desc, in);
        } else if (desc instanceof JoinDesc && !(desc instanceof SMBJoinDesc)) {
            return join((JoinDesc) desc, in,
                operator instanceof CommonMergeJoinOperator && graph.work(operator) instanceof ReduceWork);
        } else if (desc instanceof LateralViewJoinDesc) {
            return lateralView(operator, in);
        } else if (desc instanceof PTFDesc && ((PTFDesc) desc).forWindowing()) {
            return window((PTFDesc) desc, in);
        } else if (desc instanceof LimitDesc) {
            noteChoice(Repeatability.LIMIT);
            return in;
        } else if (desc instanceof UDTFDesc || desc instanceof ScriptDesc) {
            multiplied = true;
            return spoiled(Repeatability.first(Stream.of(Repeatability.obstacle(desc), in.any())));
        }
        // Hive 4's top n keys only drop rows early that a LIMIT or a filter drops later.
        return desc != null && PASSING.contains(desc.getClass()) || operator.getName().equals("TNK") ? in
            : unknown(operator);
    }

    private static Columns compute(Columns out, String prefix, List<String> names, List<ExprNodeDesc> columns,
                                   Columns in) {
        for (int i = 0; i < Math.min(names.size(), columns.size()); i++) {
            out.named.put(prefix + names.get(i), in.of(columns.get(i)));
            if (in.isSteady(columns.get(i))) {
                out.steady = out.steady != null ? out.steady : new HashSet<>();
                out.steady.add(prefix + names.get(i));
            }
        }
        return out;
    }

    private Columns window(PTFDesc window, Columns in) {
        Columns out = new Columns(Repeatability.WINDOW);
        out.named.putAll(in.named);
        PartitionDef by = window.getFuncDef().getPartition();
        out.steady = by == null ? null : by.getExpressions().stream().map(PTFExpressionDef::getExprNode)
            .filter(key -> key instanceof ExprNodeColumnDesc && (!windowed || in.isSteady(key)))
            .map(key -> ((ExprNodeColumnDesc) key).getColumn()).collect(Collectors.toSet());
        windowed = true;
        return out;
    }

    private Columns filter(ExprNodeDesc predicate, Columns in) {
        noteRows(in.of(predicate));
        noteChoice(multiplied ? in.of(predicate) : null);
        if (Expressions.columns(Collections.singleton(predicate)).keySet().stream().map(in::of)
            .anyMatch(Repeatability.WINDOW::equals)) {
            noteChoice(Repeatability.WINDOW);
        }
        return in;
    }

    /** The keys of count(DISTINCT) have names of their own, which stay unknown. */
    private Columns shuffle(ReduceSinkDesc sink, Columns in) {
        noteRows(in.of(sink.getKeyCols()));
        noteRows(in.of(sink.getPartitionCols()));
        boolean distinct =
            sink.getDistinctColumnIndices() != null && !sink.getDistinctColumnIndices().isEmpty();
        Columns out = new Columns(distinct ? in.of(sink.getKeyCols()) : null);
        compute(out, Utilities.ReduceField.KEY + ".", sink.getOutputKeyColumnNames(), sink.getKeyCols(), in);
        return compute(out, Utilities.ReduceField.VALUE + ".", sink.getOutputValueColumnNames(),
            sink.getValueCols(), in);
    }

    /** An aggregate also differs if the rows of its group do. */
    private Columns group(GroupByDesc group, Columns in) {
        noteRows(in.of(group.getKeys()));
        List<String> names = group.getOutputColumnNames();
        int first = names.size() - group.getAggregators().size();
        Columns out = compute(new Columns(null), "", names.subList(0, first), group.getKeys(), in);
        for (AggregationDesc call : group.getAggregators()) {
            out.named.put(names.get(first++), Repeatability.first(
                Stream.of(Repeatability.ofAggregate(call), in.of(call.getParameters()), rows)));
        }
        return out;
    }

    /** If the condition differs, a row may be joined to other rows. */
    private Columns join(JoinDesc join, Columns in, boolean shuffled) {
        String condition = in.of(Repeatability.conditions(join, shuffled));
        List<ExprNodeDesc> columns = new ArrayList<>();
        new TreeMap<>(join.getExprs()).values().forEach(columns::addAll);
        multiplied = true;
        noteChoice(join.getNoOuterJoin() ? null : rows);
        if (condition != null || columns.size() != join.getOutputColumnNames().size()) {
            return spoiled(Repeatability.first(Stream.of(condition, in.of(columns), in.any())));
        }
        Columns out = compute(new Columns(null), "", join.getOutputColumnNames(), columns, in);
        String residual = out.of(join.getResidualFilterExprs());
        return residual == null ? out : spoiled(residual);
    }

    private Columns lateralView(Operator<?> operator, Columns in) {
        LateralViewJoinDesc join = (LateralViewJoinDesc) operator.getConf();
        multiplied = true;
        Columns kept = columns(operator.getParentOperators().get(0));
        Columns made = columns(operator.getParentOperators().get(1));
        Columns out = new Columns(null);
        List<String> names = join.getOutputInternalColNames();
        for (int i = 0; i < names.size(); i++) {
            ExprNodeDesc source = operator.getColumnExprMap().get(names.get(i));
            out.named.put(names.get(i), i >= join.getNumSelColumns() ? made.any()
                : source == null ? in.any() : kept.of(source));
        }
        return out;
    }
}
