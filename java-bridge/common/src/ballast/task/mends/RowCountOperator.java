package ballast.task.mends;

import ballast.task.AddedOperator;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Keeps numRows right where Ballast gave a bucketed table the sorted shuffle. The file sink finds a file's
 * partition by cutting its name where the bucket's digits first occur. It cuts "k=1000000/000000_0" after
 * "k=1", and so credits the rows to the wrong partition.
 *
 * <p>This operator is the sink's sibling, and closes just before it. It pads the bucket's digits in the
 * sink's map of files with zeros, until they are too long to occur in the folder's name. By then the sink
 * uses those names for nothing else.
 */
public final class RowCountOperator extends AddedOperator {
    private static final long serialVersionUID = 1L;

    private Operator<?> sink;

    /** For Kryo. */
    RowCountOperator() {
    }

    public RowCountOperator(Operator<?> sink) {
        super(sink);
        this.sink = sink;
    }

    @Override
    public void process(Object row, int tag) {
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void closeOp(boolean abort) throws HiveException {
        if (abort) {
            return;
        }
        try {
            Map<String, Object> files = (Map<String, Object>) FieldUtils.readField(sink, "valToPaths", true);
            Map<String, Object> before = new HashMap<>(files);
            files.clear();
            before.forEach((name, file) -> {
                int folder = name.lastIndexOf('/') + 1;
                String padding = StringUtils.repeat('0', folder);
                files.put(name.substring(0, folder) + padding + name.substring(folder), file);
            });
        } catch (IllegalAccessException e) {
            throw new HiveException(e);
        }
    }
}
