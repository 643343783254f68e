package ballast.bridge.hook;

import ballast.bridge.dialect.Dialect;
import ballast.bridge.read.Scans;
import ballast.bridge.read.Syntax;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** The tables that a statement names to read, as far as they are known before it is compiled. */
final class Sources {
    private final Map<Table, Integer> references = new IdentityHashMap<>();

    /** Asks the metastore once for each. */
    Sources(Hive hive, ASTNode query) throws HiveException {
        Map<Object, List<ASTNode>> byName = new HashMap<>();
        for (ASTNode reference : Syntax.find(query, "TOK_TABREF")) {
            ASTNode name = (ASTNode) reference.getChild(0);
            byName.computeIfAbsent(Dialect.tableName(name), key -> new ArrayList<>()).add(name);
        }
        for (List<ASTNode> names : byName.values()) {
            references.put(Syntax.table(hive, names.get(0)), names.size());
        }
        references.remove(null); // a CTE
    }

    /** Measures those that have no recorded size. How much of a view or of partitions is read is open. */
    void describe(ArrayNode json, HiveConf conf) throws IOException {
        for (Table table : references.keySet()) {
            boolean open = table.isPartitioned() || table.isView() || table.isNonNative();
            ObjectNode entry = json.addObject().put("references", references.get(table)).put("analyzed", open
                || StringUtils.contains(table.getProperty(StatsSetupConst.COLUMN_STATS_ACCURATE), "COLUMN_"));
            long recorded = NumberUtils.toLong(table.getProperty(StatsSetupConst.TOTAL_SIZE));
            if (!open) {
                entry.put("bytes", recorded > 0 ? recorded : Scans.measure(table.getPath(), conf));
            }
        }
    }
}
