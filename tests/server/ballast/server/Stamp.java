package ballast.server;

/** A user's function that gives another value at each call, and has no annotation to say so. */
@SuppressWarnings("deprecation")
public final class Stamp extends org.apache.hadoop.hive.ql.exec.UDF {
    public long evaluate(int id) {
        return System.nanoTime();
    }
}
