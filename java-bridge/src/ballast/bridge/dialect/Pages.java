package ballast.bridge.dialect;

import java.io.IOException;
import org.apache.parquet.column.page.PageReadStore;

/** Some pages of a Parquet file, not yet read. */
public interface Pages {
    PageReadStore read() throws IOException;
}
