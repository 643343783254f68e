package ballast.plan;

import ballast.version.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.serde.serdeConstants;

/** One branch of a statement that writes dynamic partitions. */
public final class Insert {
    /** How rows reach the writers. The words are those of the request. */
    public enum Shape {
        SORTED("sorted", null),
        MAP_ONLY("map-only", "mappers write the table, with no shuffle to route"),
        BUCKET_LOCKED("bucket-locked", "the plan ties each reducer to a bucket"),
        DISTRIBUTED("distributed", "the statement's own DISTRIBUTE BY feeds the writers"),
        FUSED("fused", "the reducers of a join, an aggregation or a sort write the table");

        public final String word;
        final String meaning;

        Shape(String word, String meaning) {
            this.word = word;
            this.meaning = meaning;
        }
    }

    public static final String UNION_FAULT = "a shuffle garbles a uniontype that holds NULL";

    public final Graph graph;
    /** A union that is not shuffled has a copy of the file sink in each of its vertices. */
    public final List<Operator<?>> sinks = new ArrayList<>();
    private final Table table;

    private Insert(Graph graph, Table table) {
        this.graph = graph;
        this.table = table;
    }

    /** In the order of the statement's branches. None for UPDATE, DELETE, MERGE or the merging of files. */
    public static List<Insert> all(List<Task<?>> roots, Tables tables) throws HiveException {
        Map<Integer, Insert> inserts = new LinkedHashMap<>();
        for (Graph graph : Graph.of(roots)) {
            for (Operator<?> operator : graph.operators()) {
                if (!(operator.getConf() instanceof FileSinkDesc)) {
                    continue;
                }
                FileSinkDesc sink = (FileSinkDesc) operator.getConf();
                if (sink.getWriteType() == AcidUtils.Operation.UPDATE
                    || sink.getWriteType() == AcidUtils.Operation.DELETE) {
                    return Collections.emptyList();
                }
                boolean dynamic = sink.getDynPartCtx() != null && sink.getDynPartCtx().getNumDPCols() > 0;
                Table table = dynamic && !sink.isMerge() ? target(sink, tables) : null;
                if (table != null) {
                    inserts.computeIfAbsent(sink.getDestTableId(), id -> new Insert(graph, table)).sinks
                        .add(operator);
                }
            }
        }
        for (Insert insert : inserts.values()) {
            insert.graph.restoreTables(tables);
        }
        List<Insert> ordered = new ArrayList<>(inserts.values());
        ordered.sort(Comparator.comparingInt(insert -> insert.desc().getDestTableId()));
        return ordered;
    }

    /** The copies of a file sink have lost their table. Null if it is yet to be created. */
    private static Table target(FileSinkDesc sink, Tables tables) throws HiveException {
        return sink.getTable() != null ? sink.getTable() : tables.get(sink.getTableInfo().getTableName());
    }

    /** Null, or why later statements depend on which task writes which file of the table. */
    public String whyFilesMustStay() {
        for (String lines : Arrays.asList(serdeConstants.HEADER_COUNT, serdeConstants.FOOTER_COUNT)) {
            if (!desc().getTableInfo().getProperties().getProperty(lines, "0").trim().equals("0")) {
                return lines + " hides rows of every file, so other files would read as other rows";
            }
        }
        boolean acid = AcidUtils.isFullAcidTable(table)
            || desc().getWriteType() == AcidUtils.Operation.INSERT && !desc().isMmTable();
        return acid ? Version.DIALECT.acidFault(buckets() > 0) : null;
    }

    /** Among the columns that the file sink gets: those that choose a row's partition and bucket. */
    IntStream cellPositions() {
        int first = Utilities.getDPColOffset(desc());
        List<String> names = table.getCols().stream().map(FieldSchema::getName).collect(Collectors.toList());
        return IntStream.concat(IntStream.range(first, first + dynamicKeys()),
            table.getBucketCols().stream().mapToInt(names::indexOf));
    }

    /** See {@link #UNION_FAULT}. */
    public static boolean hasUnion(Table table) {
        return table.getCols().stream().anyMatch(column -> column.getType().contains("uniontype<"));
    }

    /** Whether the writers compute anything from the rows that they are sent, such as a cast. */
    public boolean writersCompute() {
        return upstream().stream().filter(operator -> graph.work(operator) == writer())
            .map(Operator::getConf).filter(SelectDesc.class::isInstance)
            .map(select -> ((SelectDesc) select).getColList()).filter(Objects::nonNull).flatMap(List::stream)
            .anyMatch(ExprNodeGenericFuncDesc.class::isInstance);
    }

    public FileSinkDesc desc() {
        return (FileSinkDesc) sinks.get(0).getConf();
    }

    public Table table() {
        return table;
    }

    public int dynamicKeys() {
        return desc().getDynPartCtx().getNumDPCols();
    }

    public int buckets() {
        return table().getBucketCols().isEmpty() ? 0 : Math.max(table().getNumBuckets(), 0);
    }

    public BaseWork writer() {
        return graph.work(sinks.get(0));
    }

    /** As Hive planned them; 0 when mappers write. */
    public int reducers() {
        return writer() instanceof ReduceWork
            ? Math.max(((ReduceWork) writer()).getNumReduceTasks(), 0) : 0;
    }

    /** Those that are left if Tez merges reducers while it runs. */
    int leastReducers() {
        return reducers() > 0 && ((ReduceWork) writer()).isAutoReduceParallelism()
            ? ((ReduceWork) writer()).getMinReduceTasks() : reducers();
    }

    /**
     * The tasks that send rows into the sorted shuffle, or that would if it were added. 0 if any of them
     * are mappers, which are counted only once the job runs.
     */
    public int feeders() {
        List<BaseWork> stages = (isSorted() || unsortedShape() == Shape.DISTRIBUTED
            ? graph.senders(sinks.get(0)) : sinks).stream().map(graph::work).collect(Collectors.toList());
        return !stages.stream().allMatch(ReduceWork.class::isInstance) ? 0
            : stages.stream().mapToInt(stage -> Math.max(((ReduceWork) stage).getNumReduceTasks(), 1)).sum();
    }

    public boolean isSorted() {
        return desc().getDpSortState() != FileSinkDesc.DPSortState.NONE;
    }

    /** The direction and the place of NULLs, for each column of the table's SORTED BY, as planned. */
    public String fileOrder() {
        int columns = table().getSortCols().size();
        List<Operator<?>> senders = graph.senders(sinks.get(0));
        if (columns == 0 || senders.isEmpty()) {
            return "";
        }
        ReduceSinkDesc shuffle = (ReduceSinkDesc) senders.get(0).getConf();
        return StringUtils.right(shuffle.getOrder(), columns)
            + StringUtils.right(shuffle.getNullOrder(), columns);
    }

    /** Whether each dynamic key reaches the file sink with its partition column's own type. */
    public boolean hasKeysOfTheirTypes() {
        List<FieldSchema> keys = table().getPartCols();
        Operator<?> above = sinks.get(0);
        while (above.getSchema() == null && !(above.getConf() instanceof SelectDesc)) { // it is vectorized
            above = graph.parents(above).get(0);
        }
        List<String> given = (above.getSchema() == null
            ? ((SelectDesc) above.getConf()).getColList().stream().map(ExprNodeDesc::getTypeString)
            : above.getSchema().getSignature().stream().map(ColumnInfo::getTypeName))
            .collect(Collectors.toList());
        int first = Utilities.getDPColOffset(desc());
        return given.size() >= first + dynamicKeys() && IntStream.range(0, dynamicKeys()).allMatch(i ->
            given.get(first + i).equals(keys.get(keys.size() - dynamicKeys() + i).getType()));
    }

    /** Every operator whose rows may reach the table. */
    public Set<Operator<?>> upstream() {
        Set<Operator<?>> operators = new LinkedHashSet<>();
        sinks.forEach(sink -> operators.addAll(graph.upstream(sink)));
        return operators;
    }

    /** The shape of a plan that is not sorted. */
    Shape unsortedShape() {
        if (!(writer() instanceof ReduceWork)) {
            return Shape.MAP_ONLY;
        }
        if (buckets() > 0) {
            return Shape.BUCKET_LOCKED;
        }
        boolean onlyDistributes = graph.senders(sinks.get(0)).stream()
            .map(sender -> (ReduceSinkDesc) sender.getConf())
            .allMatch(sink -> sink.getKeyCols().isEmpty() && !sink.getPartitionCols().isEmpty());
        return onlyDistributes ? Shape.DISTRIBUTED : Shape.FUSED;
    }
}
