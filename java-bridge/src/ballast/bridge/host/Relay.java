package ballast.bridge.host;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.Collections;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.thrift.TException;

/** Answers Thrift calls on standard input until that ends. Each call and reply has its length before it. */
public final class Relay implements Callable<Void> {
    @Override
    public Void call() throws IOException, TException {
        DataInputStream in = new DataInputStream(System.in);
        DataOutputStream out = new DataOutputStream(new FileOutputStream(FileDescriptor.out));
        System.setOut(System.err);
        Metastore metastore = new Metastore(new HiveConf(), Collections.emptyList());
        try {
            while (true) {
                byte[] call = new byte[in.readInt()];
                in.readFully(call);
                byte[] reply = metastore.exchange(call);
                out.writeInt(reply.length);
                out.write(reply);
            }
        } catch (EOFException e) {
            return null;
        } finally {
            Hive.closeCurrent();
        }
    }
}
