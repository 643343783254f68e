package ballast.bridge.hook;

import static java.util.Collections.singletonList;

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
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** The tables that a statement names to read, as far as they are known before it is compiled. */
final class Sources {
    private final Map<Table, List<ASTNode>> references = new IdentityHashMap<>();

    /** Asks the metastore once for each. */
    Sources(Hive hive, ASTNode query) throws HiveException {
        Map<Object, List<ASTNode>> byName = new HashMap<>();
        for (ASTNode reference : Syntax.find(query, "TOK_TABREF")) {
            ASTNode name = (ASTNode) reference.getChild(0);
            byName.computeIfAbsent(Dialect.tableName(name), key -> new ArrayList<>()).add(name);
        }
        for (List<ASTNode> names : byName.values()) {
            references.put(Syntax.table(hive, names.get(0)), names);
        }
        references.remove(null); // a CTE
    }

    /**
     * Adds each table's size, and measures those that have none recorded. The size stays unknown for a view,
     * a storage handler's table, and a partitioned table whose partitions the text does not plainly name.
     */
    void describe(ArrayNode json, HiveConf conf) throws IOException {
        for (Table table : references.keySet()) {
            boolean open = table.isPartitioned() || table.isView() || table.isNonNative();
            ObjectNode entry = json.addObject().put("references", references.get(table).size())
                .put("analyzed", open
                    || StringUtils.contains(table.getProperty(StatsSetupConst.COLUMN_STATS_ACCURATE),
                        "COLUMN_"));
            long recorded = NumberUtils.toLong(table.getProperty(StatsSetupConst.TOTAL_SIZE));
            if (!open) {
                entry.put("bytes", recorded > 0 ? recorded : Scans.measure(table.getPath(), conf));
            } else if (!table.isView() && !table.isNonNative() && references.get(table).size() == 1) {
                Path folder = namedFolder(table, references.get(table).get(0));
                long bytes = folder == null ? 0 : Scans.measure(folder, conf);
                if (bytes > 0) { // an empty folder may mean that the partitions lie elsewhere
                    entry.put("bytes", bytes);
                }
            }
        }
    }

    /** The folder of the partitions that a plain "FROM t WHERE day = '2024-03-01' AND ..." names; or null. */
    private static Path namedFolder(Table table, ASTNode name) {
        ASTNode from = (ASTNode) name.getParent().getParent();
        if (!Syntax.kind(from).equals("TOK_FROM") || from.getParent().getChildCount() != 2) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        Syntax.children((ASTNode) from.getParent().getChild(1)).stream()
            .filter(clause -> Syntax.kind(clause).equals("TOK_WHERE"))
            .forEach(where -> addEqualities((ASTNode) where.getChild(0), values));
        Path folder = null;
        for (String key : table.getPartColNames()) {
            if (!values.containsKey(key)) {
                break;
            }
            folder = new Path(folder == null ? table.getPath() : folder,
                FileUtils.makePartName(singletonList(key), singletonList(values.get(key))));
        }
        return folder;
    }

    private static void addEqualities(ASTNode condition, Map<String, String> values) {
        List<ASTNode> sides = Syntax.children(condition);
        if (Syntax.kind(condition).equals("KW_AND")) {
            sides.forEach(side -> addEqualities(side, values));
        } else if (Syntax.kind(condition).equals("EQUAL")
            && Syntax.kind(sides.get(0)).matches("TOK_TABLE_OR_COL|DOT")
            && Syntax.kind(sides.get(1)).matches("StringLiteral|Number")) {
            String column = sides.get(0).getChild(sides.get(0).getChildCount() - 1).getText();
            values.put(column.toLowerCase(Locale.ROOT), StringUtils.strip(sides.get(1).getText(), "'\""));
        }
    }
}
