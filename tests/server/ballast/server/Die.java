package ballast.server;

import java.util.concurrent.ThreadLocalRandom;

/** A user's function that gives 1 to 4 at random, and has no annotation to say so. */
@SuppressWarnings("deprecation")
public final class Die extends org.apache.hadoop.hive.ql.exec.UDF {
    public int evaluate(int id) {
        return ThreadLocalRandom.current().nextInt(1, 5);
    }
}
