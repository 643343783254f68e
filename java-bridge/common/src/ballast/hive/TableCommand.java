package ballast.hive;

import java.util.concurrent.Callable;

/** What {@code ballast table --conf} starts, to reach the metastore through Hive's own client. */
final class TableCommand {
    private TableCommand() {
    }

    public static void main(String[] args) throws Exception {
        ((Callable<?>) Bridge.make(TableCommand.class.getClassLoader(), "host.Relay")).call();
        System.exit(0);
    }
}
