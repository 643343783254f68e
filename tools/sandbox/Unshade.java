package ballast.tools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Copies HiveServer2's classes out of the standalone JDBC jar, with its libraries' own names back. */
public final class Unshade extends Remapper {
    /** They call ZookeeperUtils, which Hive 4.2 has moved. */
    private static final String WANTED =
        "org/apache/(hive/service/(?!rpc/)|hive/hplsql/|hadoop/hive/registry/impl/ZookeeperUtils).*\\.class";

    private Unshade() {
    }

    /** Takes the jar to read and the jar to write. */
    public static void main(String[] args) throws IOException {
        try (ZipFile in = new ZipFile(args[0]);
             ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
            for (ZipEntry entry : Collections.list(in.entries())) {
                if (entry.getName().matches(WANTED)) {
                    ClassWriter copy = new ClassWriter(0);
                    new ClassReader(in.getInputStream(entry))
                        .accept(new ClassRemapper(copy, new Unshade()), 0);
                    out.putNextEntry(new ZipEntry(entry.getName()));
                    out.write(copy.toByteArray());
                }
            }
        }
    }

    @Override
    public String map(String name) {
        // hive-exec renames Jackson in the same way, so that one stays.
        return name.replaceFirst("^org/apache/hive/(?=(org|com|io)/(?!fasterxml))", "");
    }

    /** Hive 4.2 has dropped this setting. In its place, one that never says to start a compactor. */
    @Override
    public String mapFieldName(String owner, String name, String type) {
        return name.equals("HIVE_METASTORE_RUNWORKER_IN") ? "THRIFT_BIND_HOST" : name;
    }
}
