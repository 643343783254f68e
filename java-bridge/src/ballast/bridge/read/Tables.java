package ballast.bridge.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.orc.OrcConf;

/** Describes tables, and finds those that a plan names but has lost. Each is asked for once. */
public final class Tables {
    /** Only these properties are sent, since others may hold a password. */
    private static final String[] WANTED = {StatsSetupConst.ROW_COUNT, StatsSetupConst.TOTAL_SIZE,
        StatsSetupConst.COLUMN_STATS_ACCURATE};

    private final Map<String, Table> known = new HashMap<>();

    /** Null if it is yet to be created. */
    Table get(String name) throws HiveException {
        if (!known.containsKey(name)) {
            known.put(name, Hive.get().getTable(name, false));
        }
        return known.get(name);
    }

    /** The tables and views among a statement's inputs. */
    public static List<Table> of(Collection<ReadEntity> inputs) {
        return inputs.stream().filter(input -> input.getType() == ReadEntity.Type.TABLE)
            .map(ReadEntity::getTable).collect(Collectors.toList());
    }

    public static ObjectNode describe(ObjectNode tables, Table table, HiveConf conf) {
        Properties properties = new Properties();
        table.getParameters().keySet().stream().filter(name -> StringUtils.startsWithAny(name, WANTED))
            .forEach(name -> properties.put(name, StringUtils.defaultString(table.getProperty(name))));
        // A writer gets the SerDe's properties too, and the table's win.
        Properties options = new Properties();
        Stream.of(table.getSd().getSerdeInfo().getParameters(), table.getParameters())
            .filter(Objects::nonNull).map(some -> some.get(OrcConf.STRIPE_SIZE.getAttribute()))
            .filter(Objects::nonNull).forEach(size -> options.put(OrcConf.STRIPE_SIZE.getAttribute(), size));
        ObjectNode json = tables.putObject(table.getFullyQualifiedName()).put("db", table.getDbName())
            .put("name", table.getTableName()).put("type", table.getTTable().getTableType())
            .put("temporary", table.isTemporary()).put("dummy", table.isDummyTable())
            .put("storage_handler", table.isNonNative()).put("full_acid", AcidUtils.isFullAcidTable(table))
            .put("list_bucketed", table.isStoredAsSubDirectories())
            .put("transactional", AcidUtils.isTransactionalTable(table))
            .put("location", table.getSd().getLocation()).put("serde", table.getSerializationLib())
            .put("input_format", table.getSd().getInputFormat())
            .put("output_format", table.getSd().getOutputFormat()).put("buckets", table.getNumBuckets())
            .put("bucketing_version", table.getBucketingVersion())
            .put("sort_columns", table.getSortCols() == null ? 0 : table.getSortCols().size())
            .put("stripe_bytes", OrcConf.STRIPE_SIZE.getLong(options, conf))
            .putPOJO("bucket_columns", table.getBucketCols()).putPOJO("properties", properties);
        table.getCols().forEach(one -> json.withArray("columns").addArray().add(one.getName())
            .add(one.getType()));
        table.getPartCols().forEach(key -> json.withArray("keys").addArray().add(key.getName())
            .add(key.getType()));
        return json;
    }
}
