package ballast.verify;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

/** One JDBC session on the server that is being verified. */
final class Client implements AutoCloseable {
    /** The "rows affected" of the last statement that {@link #lines} ran; -1 on Hive 3. */
    int affected;

    private final Connection connection;

    Client(String url) throws SQLException {
        connection = DriverManager.getConnection(url);
    }

    /** Runs a statement, and returns each row with tabs between its columns. */
    List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                StringJoiner row = new StringJoiner("\t");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(String.valueOf(result.getString(column)).trim());
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    /** Runs a statement, and returns Ballast's lines from its operation log, without "Ballast: ". */
    List<String> lines(String sql) throws SQLException, ReflectiveOperationException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            affected = statement.getUpdateCount();
            List<?> log = (List<?>) MethodUtils.invokeMethod(statement, "getQueryLog", false, 100_000);
            return log.stream().map(line -> StringUtils.substringAfter(line.toString(), ": Ballast: ").trim())
                .filter(line -> !line.isEmpty()).collect(Collectors.toList());
        }
    }

    /** Runs a statement that may fail. Returns the server's error, or null. */
    String attempt(String sql) {
        try {
            rows(sql);
            return null;
        } catch (SQLException e) {
            return brief(e);
        }
    }

    static String brief(Exception failure) {
        return StringUtils.abbreviate(String.valueOf(failure.getMessage()).split("\\R", 2)[0], 300);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
