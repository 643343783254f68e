package ballast.server;

import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;

/** Someone else's analyzer hook. */
public final class Idle extends AbstractSemanticAnalyzerHook {
}
