package ballast.plan;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMacro;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/**
 * Hive's own functions that give the same result for the same arguments in every attempt of a task.
 * No other function is trusted to: Hive takes a UDF with no annotation for deterministic, even one
 * that reads the clock. They are known by class, since a session can give any name to its own.
 */
public final class Functions {
    private static final String PACKAGE = "org.apache.hadoop.hive.ql.udf.";
    /** Less GenericUDF or UDF. The current date, time and user are fixed when the statement is compiled. */
    private static final Set<String> SCALARS = words(
        "OPAnd OPOr OPNot OPEqual OPEqualNS OPNotEqual OPNotEqualNS OPLessThan OPEqualOrLessThan",
        "OPGreaterThan OPEqualOrGreaterThan OPNull OPNotNull OPTrue OPNotTrue OPFalse OPNotFalse Between In",
        "InBloomFilter If Case When Coalesce Nvl Nullif Greatest Least Grouping",
        "AssertTrue EnforceConstraint SQCountCheck BucketNumber Hash MurmurHash NDVComputeBitVector",
        "OPPlus OPMinus OPMultiply OPDivide OPLongDivide OPMod OPNegative OPPositive OPNumericPlus",
        "OPNumericMinus OPDTIPlus OPDTIMinus OPScaleUpDecimal64 OPBitAnd OPBitOr OPBitXor OPBitNot",
        "OPBitShiftLeft OPBitShiftRight OPBitShiftRightUnsigned Abs Acos Asin Atan BRound Cbrt Ceil Cos Cosh",
        "Degrees E Exp Factorial Floor Ln Log Log10 Log2 PI PosMod Power Radians Round Sign Sin Sinh Sqrt",
        "Tan Tanh Trunc WidthBucket",
        "ToBinary ToBoolean ToByte ToChar ToDate ToDecimal ToDouble ToFloat ToInteger ToIntervalDayTime",
        "ToIntervalYearMonth ToLong ToShort ToString ToTimestampLocalTZ ToVarchar Timestamp CastFormat",
        "Ascii Base64 Bin CharacterLength Chr Concat ConcatWS Conv Crc32 Decode Elt Encode Field FindInSet",
        "FormatNumber Hex InitCap Instr Json JsonRead Length Levenshtein Like LikeAll LikeAny Locate Lower",
        "Lpad LTrim Mask MaskFirstN MaskHash MaskLastN MaskShowFirstN MaskShowLastN Md5 OctetLength",
        "ParseUrl Printf Quote RegExp RegExpExtract RegExpReplace Repeat Replace Reverse Rpad RTrim Sha1",
        "Sha2 Soundex Space Split StringToMap Substr SubstringIndex Translate Trim Unbase64 Unhex Upper",
        "AesEncrypt AesDecrypt AddMonths Date DateAdd DateDiff DateFloorDay DateFloorHour DateFloorMinute",
        "DateFloorMonth DateFloorQuarter DateFloorSecond DateFloorWeek DateFloorYear DateFormat DateSub",
        "DayOfMonth DayOfWeek EpochMilli FromUnixTime FromUtcTimestamp Hour InternalInterval LastDay Minute",
        "Month MonthsBetween NextDay Quarter Second ToUnixTimeStamp ToUtcTimestamp WeekOfYear Year",
        "CurrentDate CurrentTimestamp CurrentUser LoggedInUser CurrentDatabase CurrentDB",
        "Array ArrayAppend ArrayCompact ArrayContains ArrayDistinct ArrayExcept ArrayIntersect ArrayJoin",
        "ArrayMax ArrayMin ArrayPosition ArrayRemove ArraySlice ArrayUnion Index Map MapKeys MapValues",
        "NamedStruct Size SortArray SortArrayByField Struct StructField Union ExtractUnion");
    /** With no argument it reads the clock. */
    private static final String UNIX_TIMESTAMP = "UnixTimeStamp";
    /** Less GenericUDTF. */
    private static final Set<String> TABLES =
        words("Explode PosExplode Inline Stack JSONTuple ParseUrlTuple ReplicateRows");
    /** Sums of floats depend on the order of rows, and so does which of 0.0 and -0.0 is the least. */
    private static final Set<String> ORDERING = words("min max");
    private static final Set<String> ADDING = words("sum avg $sum0");

    private Functions() {
    }

    private static Set<String> words(String... lines) {
        return new HashSet<>(Arrays.asList(String.join(" ", lines).split(" ")));
    }

    /** What follows the prefix in the name of a class of Hive's own, or else "". */
    private static String ownName(String className) {
        String name = StringUtils.removeStart(className, PACKAGE);
        return name.equals(className) ? "" : name.replaceFirst("^(generic\\.Generic)?UDT?F", "");
    }

    /** The name of a function in the expression that is not on the list, or null. */
    static String unlisted(ExprNodeDesc expression) {
        if (expression instanceof ExprNodeGenericFuncDesc
            && !isListed((ExprNodeGenericFuncDesc) expression)) {
            return expression.getExprString().replaceFirst("(?s)\\(.*", "");
        }
        return expression == null || expression.getChildren() == null ? null : expression.getChildren()
            .stream().map(Functions::unlisted).filter(Objects::nonNull).findFirst().orElse(null);
    }

    private static boolean isListed(ExprNodeGenericFuncDesc call) {
        GenericUDF function = call.getGenericUDF();
        if (function instanceof GenericUDFMacro) {
            return unlisted(((GenericUDFMacro) function).getBody()) == null;
        }
        String name = ownName(function.getClass() == GenericUDFBridge.class
            ? ((GenericUDFBridge) function).getUdfClassName() : function.getClass().getName());
        return SCALARS.contains(name) || name.equals(UNIX_TIMESTAMP) && !call.getChildren().isEmpty();
    }

    static boolean isListed(GenericUDTF function) {
        return TABLES.contains(ownName(function.getClass().getName()));
    }

    /** Whether the result is the same in any order of the rows. */
    static boolean isListed(AggregationDesc call) {
        String name = call.getGenericUDAFName().toLowerCase(Locale.ROOT);
        String types = call.getParameters().stream().map(ExprNodeDesc::getTypeString)
            .collect(Collectors.joining(" "));
        return call.getGenericUDAFEvaluator().getClass().getName().startsWith(PACKAGE)
            && (name.equals("count") || ORDERING.contains(name) && !types.matches(".*(float|double).*")
                || ADDING.contains(name) && !types.matches(".*(float|double|string|char).*"));
    }

    /** Whether a SerDe or an input format comes with Hive or Hadoop. */
    public static boolean isOwnReader(String className) {
        return StringUtils.startsWithAny(className, "org.apache.hadoop.", "org.apache.hive.");
    }
}
