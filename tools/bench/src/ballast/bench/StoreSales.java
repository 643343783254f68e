package ballast.bench;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;

/** TPC-DS's store_sales, from Trino's port of its generator. The server must be on this machine. */
final class StoreSales {
    static final String KEY = "ss_sold_date_sk bigint";
    static final Columns COLUMNS = typed("bigint", "sold_time_sk item_sk customer_sk cdemo_sk hdemo_sk "
        + "addr_sk store_sk promo_sk ticket_number").and("ss_quantity int").and(typed("decimal(7,2)",
        "wholesale_cost list_price sales_price ext_discount_amt ext_sales_price ext_wholesale_cost "
        + "ext_list_price ext_tax coupon_amt net_paid net_paid_inc_tax net_profit"));
    static final Source SOURCE = new Source(Format.TEXT, Columns.of(KEY).and(COLUMNS));

    private StoreSales() {
    }

    private static Columns typed(String type, String names) {
        return Columns.of(Stream.of(names.split(" ")).map(name -> "ss_" + name + " " + type)
            .toArray(String[]::new));
    }

    /** The generator is slow, so its file is kept for the next run. */
    static void load(Session hive, String table, int rows) throws SQLException {
        Tool generator = new Tool("tpcds");
        Path file = generator.home().resolve("store_sales-" + rows + ".tsv");
        try {
            if (!Files.exists(file)) {
                Path partial = Path.of(file + ".partial");
                Sandbox.output(generator.command("Generate.java", "" + rows, "" + partial)
                    .toArray(String[]::new));
                Files.move(partial, file);
            }
        } catch (IOException | InterruptedException e) {
            throw new Refusal("the generator of TPC-DS failed: " + e);
        }
        hive.with(Plan.OFF, () -> hive.sql("load data local inpath '" + file + "' into table " + table));
    }
}
