package ballast.task.kernel;

import ballast.task.AddedOperator;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.slf4j.LoggerFactory;

/** An operator that uses the kernel, and tells HiveServer2 if its worker cannot load the kernel. */
public abstract class KernelOperator extends AddedOperator {
    private static final long serialVersionUID = 1L;

    private String faults;

    /** For Kryo. */
    protected KernelOperator() {
    }

    /** A worker without the kernel says so by making the folder {@code faults}. Its log has the cause. */
    protected KernelOperator(Operator<?> next, Path faults) {
        super(next);
        this.faults = faults.toString();
    }

    protected final boolean hasKernel() {
        try {
            if (Kernel.FAULT != null) {
                new Path(faults).getFileSystem(getConfiguration()).mkdirs(new Path(faults));
            }
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(KernelOperator.class).warn("Ballast could not say so; the insert goes on",
                e);
        }
        return Kernel.FAULT == null;
    }
}
