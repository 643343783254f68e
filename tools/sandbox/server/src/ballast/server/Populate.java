package ballast.server;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;

/**
 * A hook that writes partitions k=from up to k=to of the table populate.table straight into Derby, each
 * with a row count. Through Hive, a hundred thousand would take many minutes.
 */
public final class Populate implements ExecuteWithHookContext {
    private static final int FIRST_ID = 1_000_000;

    @Override
    public void run(HookContext context) throws SQLException {
        HiveConf conf = context.getConf();
        String table = "(select tbl_id from tbls where tbl_name = '" + conf.get("populate.table") + "')";
        try (Connection derby = DriverManager.getConnection(conf.get("javax.jdo.option.ConnectionURL"));
             Statement statement = derby.createStatement()) {
            derby.setAutoCommit(false);
            statement.execute("create table numbers (n bigint)");
            try (PreparedStatement add = derby.prepareStatement("insert into numbers values (?)")) {
                for (int n = conf.getInt("populate.from", 0); n < conf.getInt("populate.to", 0); n++) {
                    add.setLong(1, FIRST_ID + n);
                    add.execute();
                }
            }
            String key = "trim(char(n - " + FIRST_ID + "))";
            for (String rows : Arrays.asList("serdes (serde_id) select n",
                "sds (sd_id, serde_id, is_compressed, is_storedassubdirectories, num_buckets, cd_id) select "
                    + "n, n, 'N', 'N', -1, (select cd_id from sds natural join tbls where tbl_id = " + table
                    + ")",
                "partitions (part_id, create_time, last_access_time, part_name, sd_id, tbl_id) select n, 0, "
                    + "0, 'k=' || " + key + ", n, " + table,
                "partition_key_vals (part_id, part_key_val, integer_idx) select n, " + key + ", 0",
                "partition_params (part_id, param_key, param_value) select n, 'numRows', '10'")) {
                statement.execute("insert into " + rows + " from numbers");
            }
            statement.execute("drop table numbers");
            derby.commit();
        }
    }
}
