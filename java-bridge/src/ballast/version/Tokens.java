package ballast.version;

import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * The types of Hive's tokens, looked up by name. Each version numbers them anew, and a use of
 * {@link HiveParser}'s own constants would compile one version's numbers into the jar.
 */
public final class Tokens {
    public static final int DIVIDE = type("DIVIDE");
    public static final int DOT = type("DOT");
    public static final int IDENTIFIER = type("Identifier");
    public static final int KW_ANALYZE = type("KW_ANALYZE");
    public static final int KW_CLUSTER = type("KW_CLUSTER");
    public static final int KW_DELETE = type("KW_DELETE");
    public static final int KW_DISTRIBUTE = type("KW_DISTRIBUTE");
    public static final int KW_FROM = type("KW_FROM");
    public static final int KW_INSERT = type("KW_INSERT");
    public static final int KW_ORDER = type("KW_ORDER");
    public static final int KW_SORT = type("KW_SORT");
    public static final int KW_UPDATE = type("KW_UPDATE");
    public static final int KW_VALUES = type("KW_VALUES");
    public static final int KW_WHERE = type("KW_WHERE");
    public static final int KW_WITH = type("KW_WITH");
    public static final int LPAREN = type("LPAREN");
    public static final int NUMBER = type("Number");
    public static final int RPAREN = type("RPAREN");
    public static final int STRING_LITERAL = type("StringLiteral");
    public static final int TOK_ALLCOLREF = type("TOK_ALLCOLREF");
    public static final int TOK_ALTERTABLE_BUCKETS = type("TOK_ALTERTABLE_BUCKETS");
    public static final int TOK_CLUSTERBY = type("TOK_CLUSTERBY");
    public static final int TOK_CREATETABLE = type("TOK_CREATETABLE");
    public static final int TOK_CROSSJOIN = type("TOK_CROSSJOIN");
    public static final int TOK_CTE = type("TOK_CTE");
    public static final int TOK_DEFAULT_VALUE = type("TOK_DEFAULT_VALUE");
    public static final int TOK_DELETE_FROM = type("TOK_DELETE_FROM");
    public static final int TOK_DESTINATION = type("TOK_DESTINATION");
    public static final int TOK_DISTRIBUTEBY = type("TOK_DISTRIBUTEBY");
    public static final int TOK_EXCEPTALL = type("TOK_EXCEPTALL");
    public static final int TOK_EXCEPTDISTINCT = type("TOK_EXCEPTDISTINCT");
    public static final int TOK_EXPLAIN = type("TOK_EXPLAIN");
    public static final int TOK_FROM = type("TOK_FROM");
    public static final int TOK_FULLOUTERJOIN = type("TOK_FULLOUTERJOIN");
    public static final int TOK_FUNCTION = type("TOK_FUNCTION");
    public static final int TOK_FUNCTIONDI = type("TOK_FUNCTIONDI");
    public static final int TOK_FUNCTIONSTAR = type("TOK_FUNCTIONSTAR");
    public static final int TOK_GROUPBY = type("TOK_GROUPBY");
    public static final int TOK_HAVING = type("TOK_HAVING");
    public static final int TOK_INSERT = type("TOK_INSERT");
    public static final int TOK_INSERT_INTO = type("TOK_INSERT_INTO");
    public static final int TOK_INTERSECTALL = type("TOK_INTERSECTALL");
    public static final int TOK_INTERSECTDISTINCT = type("TOK_INTERSECTDISTINCT");
    public static final int TOK_JOIN = type("TOK_JOIN");
    public static final int TOK_LATERAL_VIEW = type("TOK_LATERAL_VIEW");
    public static final int TOK_LATERAL_VIEW_OUTER = type("TOK_LATERAL_VIEW_OUTER");
    public static final int TOK_LEFTANTISEMIJOIN = type("TOK_LEFTANTISEMIJOIN");
    public static final int TOK_LEFTOUTERJOIN = type("TOK_LEFTOUTERJOIN");
    public static final int TOK_LEFTSEMIJOIN = type("TOK_LEFTSEMIJOIN");
    public static final int TOK_LIMIT = type("TOK_LIMIT");
    public static final int TOK_NULLS_FIRST = type("TOK_NULLS_FIRST");
    public static final int TOK_ORDERBY = type("TOK_ORDERBY");
    public static final int TOK_PARTSPEC = type("TOK_PARTSPEC");
    public static final int TOK_QUALIFY = type("TOK_QUALIFY");
    public static final int TOK_QUERY = type("TOK_QUERY");
    public static final int TOK_RIGHTOUTERJOIN = type("TOK_RIGHTOUTERJOIN");
    public static final int TOK_SELECT = type("TOK_SELECT");
    public static final int TOK_SELECTDI = type("TOK_SELECTDI");
    public static final int TOK_SELEXPR = type("TOK_SELEXPR");
    public static final int TOK_SETCOLREF = type("TOK_SETCOLREF");
    public static final int TOK_SORTBY = type("TOK_SORTBY");
    public static final int TOK_SUBQUERY = type("TOK_SUBQUERY");
    public static final int TOK_TAB = type("TOK_TAB");
    public static final int TOK_TABCOL = type("TOK_TABCOL");
    public static final int TOK_TABCOLLIST = type("TOK_TABCOLLIST");
    public static final int TOK_TABCOLNAME = type("TOK_TABCOLNAME");
    public static final int TOK_TABLEBUCKETSAMPLE = type("TOK_TABLEBUCKETSAMPLE");
    public static final int TOK_TABLEPARTCOLS = type("TOK_TABLEPARTCOLS");
    public static final int TOK_TABLESKEWED = type("TOK_TABLESKEWED");
    public static final int TOK_TABLESPLITSAMPLE = type("TOK_TABLESPLITSAMPLE");
    public static final int TOK_TABLE_OR_COL = type("TOK_TABLE_OR_COL");
    public static final int TOK_TABREF = type("TOK_TABREF");
    public static final int TOK_TABSORTCOLNAMEASC = type("TOK_TABSORTCOLNAMEASC");
    public static final int TOK_TABSORTCOLNAMEDESC = type("TOK_TABSORTCOLNAMEDESC");
    public static final int TOK_TMP_FILE = type("TOK_TMP_FILE");
    public static final int TOK_UNIONALL = type("TOK_UNIONALL");
    public static final int TOK_UNIONDISTINCT = type("TOK_UNIONDISTINCT");
    public static final int TOK_UPDATE_TABLE = type("TOK_UPDATE_TABLE");
    public static final int TOK_WHERE = type("TOK_WHERE");
    public static final int TOK_WINDOWSPEC = type("TOK_WINDOWSPEC");

    private Tokens() {
    }

    /** No token has the type that is given to one that this version lacks. */
    private static int type(String name) {
        try {
            return HiveParser.class.getField(name).getInt(null);
        } catch (ReflectiveOperationException e) {
            return Integer.MIN_VALUE;
        }
    }
}
