package ballast.task.routing;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;

/**
 * A decimal column of a shuffle key. It is encoded as its sign, the count of digits before the point, and
 * then the digits. A vectorized cast may leave more digits than the type has. The reducer rounds such a
 * value, or takes it for NULL, so {@link #fold} does the same.
 */
public final class DecimalColumn extends KeyColumn {
    private static final int HEAD = 6; // bytes of the NULL mark, the sign and the count

    private final int precision;
    private final int scale;

    public DecimalColumn(int precision, int scale, boolean descending, byte nullMark, byte[][] aliases) {
        super(0, descending, nullMark, aliases);
        this.precision = precision;
        this.scale = scale;
    }

    private int sign(byte[] key, int start) {
        return read(key, start + 1) - 1;
    }

    private int wholeDigits(byte[] key, int start) {
        int count = 0;
        for (int at = start + 2; at < start + HEAD; at++) {
            count = count << 8 | read(key, at);
        }
        return (count ^ Integer.MIN_VALUE) * sign(key, start);
    }

    /** A negative number's digits are inverted. */
    private int digit(byte[] key, int start, int at) {
        return read(key, at) ^ (sign(key, start) < 0 ? 0xff : 0);
    }

    @Override
    int end(byte[] key, int start) {
        if (key[start] == nullMark) {
            return start + 1;
        }
        int at = start + HEAD;
        while (digit(key, start, at) != 0) {
            at++;
        }
        return at + 1;
    }

    private boolean fits(byte[] key, int start, int end) {
        return key[start] == nullMark || sign(key, start) == 0 || wholeDigits(key, start) <= precision - scale
            && end - 1 - start - HEAD - wholeDigits(key, start) <= scale;
    }

    @Override
    boolean isFolded(byte[] key, int start, int end) {
        return fits(key, start, end) && super.isFolded(key, start, end);
    }

    @Override
    byte[] fold(byte[] key, int start, int end) {
        if (fits(key, start, end)) {
            return super.fold(key, start, end);
        }
        StringBuilder text = new StringBuilder(sign(key, start) < 0 ? "-0." : "0.");
        for (int at = start + HEAD; at < end - 1; at++) {
            text.append((char) digit(key, start, at));
        }
        HiveDecimal value = HiveDecimal.enforcePrecisionScale(HiveDecimal.create(
            new BigDecimal(text.toString()).movePointRight(wholeDigits(key, start))), precision, scale);
        if (value == null) {
            return new byte[] {nullMark};
        }
        ByteStream.Output bytes = new ByteStream.Output();
        bytes.write(key[start]);
        BinarySortableSerDe.serializeHiveDecimal(bytes, value, inversion != 0);
        return super.fold(Arrays.copyOf(bytes.getData(), bytes.getLength()), 0, bytes.getLength());
    }
}
