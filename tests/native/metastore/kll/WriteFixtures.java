import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.datasketches.kll.KllFloatsSketch;
import org.apache.datasketches.kll.KllFloatsSketchIterator;

/**
 * Writes the sketches in this directory, and beside each the items that DataSketches finds in it.
 * Run it here with the datasketches-java (1.3.0) and datasketches-memory jars of Hive 4.0.1.
 */
public final class WriteFixtures {
    public static void main(String[] args) throws IOException {
        write("empty", 200, 0);
        write("single", 200, 1);
        write("one-level", 200, 10);
        write("multi-level", 20, 100_000);
    }

    private static void write(String name, int k, int rows) throws IOException {
        KllFloatsSketch sketch = new KllFloatsSketch(k);
        for (int i = 0; i < rows; i++) {
            sketch.update(i % 2 == 0 ? 42.5f : i * 7919 % 1000 - 500);
        }
        Files.write(Paths.get(name + ".bin"), sketch.toByteArray());

        List<String> lines = new ArrayList<>();
        for (KllFloatsSketchIterator items = sketch.iterator(); items.next(); ) {
            lines.add(items.getValue() + " " + items.getWeight());
        }
        Files.write(Paths.get(name + ".txt"), lines);
    }
}
