package ballast.server;

import org.apache.hadoop.hive.ql.hooks.Redactor;

/** Keeps the word "secret" out of Hive's logs. */
public final class SecretRedactor extends Redactor {
    @Override
    public String redactQuery(String query) {
        return query.replace("secret", "xxx");
    }
}
