package ballast.sandbox;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.apache.hive.jdbc.HiveStatement;

/** One JDBC connection to a sandbox, or to another HiveServer2. */
public final class Session implements AutoCloseable {
    /** What {@link #with} runs. */
    public interface Work<T, E extends Exception> {
        T run() throws SQLException, E;
    }

    /** Null for another server, whose tasks and decision log cannot be seen. */
    private final Sandbox sandbox;
    private final Connection connection;

    Session(Sandbox sandbox, String url, String user) throws SQLException {
        this.sandbox = sandbox;
        this.connection = DriverManager.getConnection(url, user, "");
    }

    /** The URL carries whatever the server needs of a user. */
    public static Session connect(String url) throws SQLException {
        return new Session(null, url, System.getProperty("user.name"));
    }

    /** Runs {@code work} with these settings, and then gives each the server's own value again. */
    public <T, E extends Exception> T with(Map<String, String> settings, Work<T, E> work)
        throws SQLException, E {
        List<String> undo = new ArrayList<>();
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String name = setting.getKey();
            String before = sql("set " + name).get(0);
            // RESET knows only Hive's own names, and alone takes back that the session set one.
            undo.add(name.startsWith("hive.") ? "reset " + name
                : "set " + (before.contains("=") ? before : name + "="));
            sql("set " + name + "=" + setting.getValue());
        }
        try {
            return work.run();
        } finally {
            sql(String.join(";", undo));
        }
    }

    /** Runs a script, and returns the rows of all its statements, tab-separated. */
    public List<String> sql(String script) throws SQLException {
        List<String> rows = new ArrayList<>();
        for (String sql : Script.statements(script)) {
            try (Statement statement = connection.createStatement()) {
                execute(statement, sql, rows::add);
            }
        }
        return rows;
    }

    /** For a caller that must cancel it. */
    public Statement statement() throws SQLException {
        return connection.createStatement();
    }

    /** The statement's plan in full, less the ids that differ each time. */
    public List<String> plan(String statement) throws SQLException {
        return sql("set hive.explain.user=false; explain " + statement).stream()
            .filter(line -> !line.matches("\\s*Dag(Id|Name): .*")).toList();
    }

    /** Runs one statement, which may fail, and gathers what the engine and Ballast said of it. */
    public Run run(String sql, Consumer<String> rows) throws SQLException, IOException {
        try (HiveStatement statement = (HiveStatement) connection.createStatement()) {
            long start = System.nanoTime();
            SQLException failure = null;
            try {
                execute(statement, sql, rows);
            } catch (SQLException e) {
                failure = e;
            }
            long millis = (System.nanoTime() - start) / 1_000_000;
            String id = statement.getQueryId();
            if (id == null) {
                return new Run(failure, millis, -1, List.of(), List.of(), List.of());
            }
            int affected = failure == null ? statement.getUpdateCount() : -1;
            List<String> log = statement.getQueryLog(false, 100_000);
            return sandbox == null ? new Run(failure, millis, affected, List.of(), List.of(), log)
                : new Run(failure, millis, affected, sandbox.tasks(id), sandbox.records(id), log);
        }
    }

    /** Runs one statement, which must succeed. */
    public Run run(String sql) throws SQLException, IOException {
        Run run = run(sql, row -> { });
        if (run.failure() != null) {
            throw run.failure();
        }
        return run;
    }

    private static void execute(Statement statement, String sql, Consumer<String> rows)
        throws SQLException {
        statement.setFetchSize(10_000);
        if (!statement.execute(sql)) {
            return;
        }
        ResultSet result = statement.getResultSet();
        int columns = result.getMetaData().getColumnCount();
        while (result.next()) {
            StringJoiner row = new StringJoiner("\t");
            for (int column = 1; column <= columns; column++) {
                row.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
            }
            rows.accept(row.toString());
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
