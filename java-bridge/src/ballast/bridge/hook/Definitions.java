package ballast.bridge.hook;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.ql.hooks.Entity;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;

/**
 * The definitions of the tables and views that one compilation reads and writes. Comparing two shows whether
 * a table was redefined between a trial and the real compilation.
 */
final class Definitions {
    static final String CHANGED = "a table was redefined while the statement was compiled";

    /** The properties that any load changes. */
    private static final String STATISTICS =
        "num(Rows|Files.*|Partitions)|rawDataSize|totalSize|COLUMN_STATS_ACCURATE|transient_lastDdlTime";

    private final Set<Object> all = new HashSet<>();
    private final Set<Object> locked = new HashSet<>();

    Definitions(Collection<? extends Entity> inputs, Collection<? extends Entity> outputs) {
        Stream.concat(inputs.stream(), outputs.stream()).forEach(this::add);
    }

    private void add(Entity entity) {
        Table table = entity.getTable();
        if (table == null || table.isDummyTable() || table.isMaterializedTable()) {
            return; // each compilation makes its own such tables
        }
        String name = table.getFullyQualifiedName();
        locked.add(Arrays.asList(name, AcidUtils.isTransactionalTable(table)));
        if (entity.getType() == Entity.Type.PARTITION) {
            StorageDescriptor storage = entity.getPartition().getTPartition().getSd();
            all.add(storage == null ? name : Arrays.asList(name, storage.getInputFormat(),
                storage.getSerdeInfo().getSerializationLib()));
        } else {
            Map<String, String> properties = new HashMap<>(table.getParameters());
            properties.keySet().removeIf(key -> key.matches(STATISTICS));
            all.add(Arrays.asList(name, table.getTTable().getTableType(), table.getViewExpandedText(),
                table.getSd().deepCopy(), table.getTTable().getPartitionKeys(), properties));
        }
    }

    boolean areAs(Definitions other) {
        return all.equals(other.all);
    }

    /** Whether the locks and the snapshot that were taken for {@code other} cover these tables. */
    boolean areLockedBy(Definitions other) {
        return other.locked.containsAll(locked);
    }
}
