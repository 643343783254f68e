package ballast.hive;

import ballast.plan.Expressions;
import ballast.plan.Reading;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ColStatistics;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;
import org.apache.orc.OrcConf;

/** Writes into a request what the target's files cost while they are open, and how its buckets fill. */
final class Layout {
    private static final long PARQUET_ROW_GROUP = 128L << 20;
    private static final int ACID_COLUMNS = 5;

    private Layout() {
    }

    static void describe(ObjectNode json, Reading reading, HiveConf conf) {
        Table table = reading.insert.table();
        String format = String.valueOf(table.getSd().getOutputFormat()).toLowerCase(Locale.ROOT);
        if (format.contains(".orc.")) {
            describeOrc(json, table, conf);
        } else if (format.contains(".parquet.")) {
            json.put("writer_memory", conf.getLong("parquet.block.size", PARQUET_ROW_GROUP));
        }
        json.put("hash_tables", reading.insert.upstream().stream().map(Operator::getConf)
            .filter(MapJoinDesc.class::isInstance).map(MapJoinDesc.class::cast)
            .mapToLong(join -> Math.max(join.getInMemoryDataSize(), 0)).sum());
        if (reading.shuffle != null && reading.insert.buckets() > 0) {
            Operator<?> sender = reading.shuffle.senders.get(0);
            describeBuckets(json, (ReduceSinkDesc) sender.getConf(),
                reading.insert.graph.parents(sender).get(0));
        }
    }

    /** A nested type counts once for each of its parts. A table that is yet to be made may have none. */
    private static void describeOrc(ObjectNode json, Table table, HiveConf conf) {
        Properties properties = new Properties();
        properties.putAll(table.getParameters());
        List<TypeInfo> parts = table.getSd().getCols().stream()
            .flatMap(column -> parts(TypeInfoUtils.getTypeInfoFromTypeString(column.getType())))
            .collect(Collectors.toList());
        json.put("writer_memory", OrcConf.STRIPE_SIZE.getLong(properties, conf))
            .put("orc_columns", parts.size() + (AcidUtils.isFullAcidTable(table) ? ACID_COLUMNS : 0))
            .put("orc_texts", parts.stream()
                .filter(part -> part.getTypeName().matches("string|(var)?char\\(.*")).count());
    }

    private static Stream<TypeInfo> parts(TypeInfo type) {
        List<TypeInfo> inner = type instanceof StructTypeInfo
            ? ((StructTypeInfo) type).getAllStructFieldTypeInfos()
            : type instanceof UnionTypeInfo ? ((UnionTypeInfo) type).getAllUnionObjectTypeInfos()
            : type instanceof ListTypeInfo ? Arrays.asList(((ListTypeInfo) type).getListElementTypeInfo())
            : type instanceof MapTypeInfo ? Arrays.asList(((MapTypeInfo) type).getMapKeyTypeInfo(),
                ((MapTypeInfo) type).getMapValueTypeInfo()) : Collections.emptyList();
        return Stream.concat(Stream.of(type), inner.stream().flatMap(Layout::parts));
    }

    /** By the first bucket column, among what {@code rows} gives the shuffle. */
    private static void describeBuckets(ObjectNode json, ReduceSinkDesc shuffle, Operator<?> rows) {
        ColStatistics column = Expressions.columns(shuffle.getBucketCols()).keySet().stream().findFirst()
            .map(name -> statistics(rows, name)).orElse(null);
        if (column != null) {
            json.put("bucket_values", column.getCountDistint())
                .put("bucket_nulls", column.getNumNulls() / Math.max(rows.getStatistics().getNumRows(), 1.0));
        }
    }

    /** Of a column that the operator puts out. Null if the plan has none, or only Hive's guess. */
    static ColStatistics statistics(Operator<?> operator, String column) {
        ColStatistics known = operator.getStatistics() == null ? null
            : operator.getStatistics().getColumnStatisticsFromColName(column);
        return known == null || known.isEstimated() ? null : known;
    }
}
