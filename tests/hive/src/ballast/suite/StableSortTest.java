package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ballast.task.StableSort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.util.IndexedSortable;
import org.junit.jupiter.api.Test;

class StableSortTest {
    @Test
    void itSortsAsJavasStableSortDoes() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            int keys = 1 << random.nextInt(12);
            List<int[]> rows = new ArrayList<>();
            random.ints(random.nextInt(600), 0, keys).forEach(key -> rows.add(new int[] {key}));
            int from = random.nextInt(rows.size() / 4 + 1);
            int to = rows.size() - random.nextInt(rows.size() / 4 + 1);
            List<int[]> expected = new ArrayList<>(rows);
            expected.subList(from, to).sort(Comparator.comparingInt(row -> row[0]));
            new StableSort().sort(new IndexedSortable() {
                @Override
                public int compare(int i, int j) {
                    return rows.get(i)[0] - rows.get(j)[0];
                }

                @Override
                public void swap(int i, int j) {
                    Collections.swap(rows, i, j);
                }
            }, from, to);
            assertEquals(expected, rows); // arrays are equal only to themselves
        }
    }
}
