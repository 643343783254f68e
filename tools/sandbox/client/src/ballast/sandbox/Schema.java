package ballast.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The SQL that makes the metastore's tables in Derby. */
final class Schema {
    private Schema() {
    }

    /** One statement a line, from the script that came with the Hive in {@code folder}. */
    static List<String> statements(Path folder) throws IOException {
        Path script = folder.resolve("scripts/metastore/upgrade/derby/hive-schema-"
            + (Sandbox.isHive3() ? "3.1.0" : "4.0.0") + ".derby.sql");
        List<String> statements = new ArrayList<>(Script.statements(Files.readString(script)));
        statements.replaceAll(sql -> sql.replace('\n', ' '));
        if (Sandbox.HIVE_VERSION.compareTo("4.1") > 0) {
            // From 4.1 on, column statistics know their owner only by its id.
            String drop = "alter table %s_col_stats drop column %s_name";
            for (String owner : List.of("cat", "db", "table")) {
                statements.addAll(List.of(drop.formatted("tab", owner), drop.formatted("part", owner)));
            }
            statements.add(drop.formatted("part", "partition"));
            statements.add("create table catalog_params (ctlg_id bigint not null, param_key varchar(180) "
                + "not null, param_value varchar(4000))");
        }
        return statements;
    }
}
