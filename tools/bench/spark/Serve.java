import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input as Spark SQL, and answers with a line: "ok" and the rows, or "failed" and why.
 * It is set up by system properties, and ends with its input.
 */
public final class Serve {
    private Serve() {
    }

    public static void main(String[] args) throws IOException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.sparkContext().setLogLevel("WARN");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
            try {
                System.out.println("ok " + spark.sql(sql).collectAsList().stream()
                    .map(row -> row.mkString("\t")).collect(Collectors.joining(" ")));
            } catch (Exception e) {
                System.out.println("failed " + e.toString().replace('\n', ' '));
            }
        }
        spark.stop();
    }
}
