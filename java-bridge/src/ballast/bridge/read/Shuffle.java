package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.task.mends.RowCountOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Hive's sorted dynamic-partition shuffle, recognised in every part. Only there does a
 * file's name come from the row's bucket, so that any reducer may write any whole cell. In other
 * plans it comes from the reducer's number, and more reducers would silently break bucket pruning.
 */
public final class Shuffle {
    private static final String VALUE = Utilities.ReduceField.VALUE + ".";

    public final ReduceWork writer;
    public final List<Operator<?>> senders;
    public final List<TezEdgeProperty> edges = new ArrayList<>();
    public final List<KeyCodec> keys = new ArrayList<>();
    /** Null if the table has no buckets. */
    public final KeyCodec bucket;
    /** Whether the key goes on, past the cell, with columns to sort by. */
    public final boolean sortsFiles;
    /** What the file sink gets, in terms of the shuffle's columns. */
    final List<ExprNodeDesc> written;

    private final Insert insert;
    private final ReduceSinkDesc sink;

    /** Throws a Trouble that names the first way in which the plan differs from that shuffle. */
    Shuffle(Insert insert) throws Trouble, SerDeException {
        this.insert = insert;
        checkWriter();
        writer = (ReduceWork) insert.writer();
        senders = insert.graph.senders(insert.sinks.get(0));
        checkEdges();
        sink = (ReduceSinkDesc) senders.get(0).getConf();
        int cellColumns = insert.dynamicKeys() + (insert.buckets() > 0 ? 1 : 0);
        // Where Hive 3 makes one shuffle of two, it lists the new keys and keeps the old format.
        Trouble.unless(Math.min(sink.getKeyCols().size(), keyTypes().size()) >= cellColumns,
            "the shuffle's key is too short");
        sortsFiles = sink.getKeyCols().size() > cellColumns;
        for (int i = 0; i < insert.dynamicKeys(); i++) {
            keys.add(codec(i));
        }
        bucket = insert.buckets() > 0 ? codec(insert.dynamicKeys()) : null;
        written = writtenColumns();
        checkColumns(written);
    }

    /**
     * Whether it is what DISTRIBUTE BY the partition keys, and SORT BY those and more, would make. Hive does
     * not tell the writers that such a shuffle is sorted.
     */
    boolean isLikeClauses() {
        return sortsFiles && bucket == null
            && senders.stream().map(sender -> (ReduceSinkDesc) sender.getConf()).allMatch(desc ->
                ExprNodeDescUtils.isSame(desc.getPartitionCols(), desc.getKeyCols().subList(0, keys.size())));
    }

    /**
     * The most reducers that may run, as the plan is now. Where Tez chooses the count itself, it starts with
     * this many.
     */
    public int mostReducers() {
        return Math.max(writer.getNumReduceTasks(),
            writer.isAutoReduceParallelism() ? writer.getMaxReduceTasks() : 1);
    }

    private void checkWriter() throws Trouble {
        FileSinkDesc desc = insert.desc();
        String frailty = Dialect.frailty(desc, insert.graph.senders(insert.sinks.get(0)));
        Trouble.unless(frailty == null, frailty);
        Trouble.unless(insert.sinks.size() == 1 && insert.writer() instanceof ReduceWork
            && insert.writer() == insert.graph.vertex(insert.sinks.get(0)),
            "the table is not written by one plain reducer stage");
        Trouble.unless(!desc.isMultiFileSpray() && insert.buckets() > 0
            == (desc.getDpSortState() == FileSinkDesc.DPSortState.PARTITION_BUCKET_SORTED),
            "the shuffle does not sort by bucket");
    }

    private void checkEdges() throws Trouble {
        TezWork tez = insert.graph.tez;
        if (tez != null) {
            tez.getParents(writer).forEach(parent -> edges.add(tez.getEdgeProperty(parent, writer)));
        }
        Trouble.unless(!senders.isEmpty() && (tez == null || tez.getChildren(writer).stream().noneMatch(
            child -> tez.getEdgeType(writer, child) == TezEdgeProperty.EdgeType.ONE_TO_ONE_EDGE))
            && edges.stream().allMatch(e -> e.getEdgeType() == TezEdgeProperty.EdgeType.SIMPLE_EDGE),
            "the writers are not fed by a plain sorted edge");
        for (Operator<?> sender : senders) {
            ReduceSinkDesc desc = (ReduceSinkDesc) sender.getConf();
            Trouble.unless(desc.getTopN() < 0 && (desc.getDistinctColumnIndices() == null
                || desc.getDistinctColumnIndices().isEmpty()), "the shuffle also limits its rows");
            Trouble.unless(keyFormat(desc).equals(keyFormat((ReduceSinkDesc) senders.get(0).getConf()))
                && insert.graph.parents(sender).size() == 1, "the shuffle's senders differ");
            Trouble.unless(Graph.isHives(insert.graph.parents(sender).get(0)),
                "Ballast has changed its shuffle already");
        }
    }

    private static List<String> keyFormat(ReduceSinkDesc desc) {
        Properties format = desc.getKeySerializeInfo().getProperties();
        return Stream.of(serdeConstants.LIST_COLUMN_TYPES, serdeConstants.SERIALIZATION_SORT_ORDER,
            serdeConstants.SERIALIZATION_NULL_SORT_ORDER).map(format::getProperty)
            .collect(Collectors.toList());
    }

    private List<TypeInfo> keyTypes() {
        return TypeInfoUtils.getTypeInfosFromTypeString(keyFormat(sink).get(0));
    }

    private KeyCodec codec(int column) throws Trouble, SerDeException {
        List<String> format = keyFormat(sink);
        TypeInfo type = keyTypes().get(column);
        Trouble.unless(column < insert.dynamicKeys() ? KeyCodec.knows(type)
            : type.equals(TypeInfoFactory.stringTypeInfo), "a key has the type " + type);
        return new KeyCodec(type, format.get(1).charAt(column), format.get(2).charAt(column),
            insert.desc().getDynPartCtx().getDefaultPartitionName());
    }

    /** Only selects may lie between the shuffle and the file sink. */
    private List<ExprNodeDesc> writtenColumns() throws Trouble {
        List<ExprNodeDesc> columns = null;
        Operator<?> child = insert.sinks.get(0);
        while (child != writer.getReducer()) {
            List<Operator<?>> parents = insert.graph.parents(child);
            Trouble.unless(parents.size() == 1 && parents.get(0).getConf() instanceof SelectDesc,
                "its writers also aggregate, window, join or filter");
            Operator<?> select = parents.get(0);
            for (Operator<?> other : Graph.children(select)) {
                // The analyzer hook adds a RowCountOperator, which neither changes a row nor sends one on.
                Trouble.unless(other == child || other instanceof RowCountOperator
                    || insert.path.statistics().stream().anyMatch(branch -> branch.first == other),
                    "its writers do other work too");
            }
            SelectDesc desc = (SelectDesc) select.getConf();
            if (!desc.isSelStarNoCompute()) {
                List<String> names = desc.getOutputColumnNames();
                columns = columns == null ? desc.getColList() : columns.stream().map(column ->
                    Expressions.substitute(column, name -> names.contains(name)
                        ? desc.getColList().get(names.lastIndexOf(name)) : null))
                        .collect(Collectors.toList());
            }
            child = select;
        }
        Trouble.unless(columns != null && !columns.contains(null), "its columns cannot be followed");
        return columns;
    }

    /**
     * A row's folder and bucket must come straight from the shuffle's key. A key that tasks may fold must not
     * be written as a data column too.
     */
    private void checkColumns(List<ExprNodeDesc> columns) throws Trouble {
        int data = Utilities.getDPColOffset(insert.desc());
        int cellColumns = keys.size() + (bucket == null ? 0 : 1);
        Trouble.unless(columns.size() == data + cellColumns, "its columns are not the table's");
        for (int i = 0; i < cellColumns; i++) {
            String name = Utilities.ReduceField.KEY + "." + sink.getOutputKeyColumnNames().get(i);
            ExprNodeDesc written = columns.get(data + i);
            String column = written instanceof ExprNodeColumnDesc
                ? ((ExprNodeColumnDesc) written).getColumn() : "";
            boolean copied = i < keys.size() && isCopyOfKey(column, i);
            Trouble.unless(column.equals(name) || copied
                || i < keys.size() && written instanceof ExprNodeConstantDesc && isConstant(i),
                "the shuffle's key is not the partition key");
            if (i < keys.size() && keys.get(i).folds()) {
                Trouble.unless(!Expressions.columns(columns.subList(0, data)).containsKey(name),
                    "a data column is read from the partition key");
                // The copy is not folded, and the statistics need its equal values side by side.
                Trouble.unless(!copied || !insert.path.finishesStatistics(),
                    "the statement's own DISTRIBUTE BY feeds the writers");
            }
        }
    }

    /** A shuffle that Hive merged with the user's DISTRIBUTE BY also sends the key as a value. */
    private boolean isCopyOfKey(String column, int key) {
        return senders.stream().map(sender -> (ReduceSinkDesc) sender.getConf()).allMatch(desc -> {
            int value = column.startsWith(VALUE)
                ? desc.getOutputValueColumnNames().indexOf(column.substring(VALUE.length())) : -1;
            return value >= 0 && desc.getValueCols().get(value) instanceof ExprNodeColumnDesc
                && desc.getValueCols().get(value).isSame(desc.getKeyCols().get(key));
        });
    }

    private boolean isConstant(int column) {
        return senders.stream().map(sender -> ((ReduceSinkDesc) sender.getConf()).getKeyCols())
            .allMatch(key -> key.get(column) instanceof ExprNodeConstantDesc
                && key.get(column).isSame(sink.getKeyCols().get(column)));
    }
}
