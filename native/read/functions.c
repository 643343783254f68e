#include "functions.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

#define PACKAGE "org.apache.hadoop.hive.ql.udf."

/*
 * The current date, time and user are listed, since they are fixed when the statement is compiled.
 */
static const gchar SCALARS[] =
    "OPAnd OPOr OPNot OPEqual OPEqualNS OPNotEqual OPNotEqualNS OPLessThan OPEqualOrLessThan "
    "OPGreaterThan OPEqualOrGreaterThan OPNull OPNotNull OPTrue OPNotTrue OPFalse OPNotFalse "
    "Between In InBloomFilter If Case When Coalesce Nvl Nullif Greatest Least Grouping "
    "AssertTrue EnforceConstraint SQCountCheck BucketNumber Hash MurmurHash NDVComputeBitVector "
    "OPPlus OPMinus OPMultiply OPDivide OPLongDivide OPMod OPNegative OPPositive OPNumericPlus "
    "OPNumericMinus OPDTIPlus OPDTIMinus OPScaleUpDecimal64 OPBitAnd OPBitOr OPBitXor OPBitNot "
    "OPBitShiftLeft OPBitShiftRight OPBitShiftRightUnsigned Abs Acos Asin Atan BRound Cbrt Ceil "
    "Cos Cosh Degrees E Exp Factorial Floor Ln Log Log10 Log2 PI PosMod Power Radians Round "
    "Sign Sin Sinh Sqrt Tan Tanh Trunc WidthBucket ToBinary ToBoolean ToByte ToChar ToDate "
    "ToDecimal ToDouble ToFloat ToInteger ToIntervalDayTime ToIntervalYearMonth ToLong ToShort "
    "ToString ToTimestampLocalTZ ToVarchar Timestamp CastFormat Ascii Base64 Bin "
    "CharacterLength Chr Concat ConcatWS Conv Crc32 Decode Elt Encode Field FindInSet "
    "FormatNumber Hex InitCap Instr Json JsonRead Length Levenshtein Like LikeAll LikeAny "
    "Locate Lower Lpad LTrim Mask MaskFirstN MaskHash MaskLastN MaskShowFirstN MaskShowLastN "
    "Md5 OctetLength ParseUrl Printf Quote RegExp RegExpExtract RegExpReplace Repeat Replace "
    "Reverse Rpad RTrim Sha1 Sha2 Soundex Space Split StringToMap Substr SubstringIndex "
    "Translate Trim Unbase64 Unhex Upper AesEncrypt AesDecrypt AddMonths Date DateAdd DateDiff "
    "DateFloorDay DateFloorHour DateFloorMinute DateFloorMonth DateFloorQuarter DateFloorSecond "
    "DateFloorWeek DateFloorYear DateFormat DateSub DayOfMonth DayOfWeek EpochMilli "
    "FromUnixTime FromUtcTimestamp Hour InternalInterval LastDay Minute Month MonthsBetween "
    "NextDay Quarter Second ToUnixTimeStamp ToUtcTimestamp WeekOfYear Year CurrentDate "
    "CurrentTimestamp CurrentUser LoggedInUser CurrentDatabase CurrentDB Array ArrayAppend "
    "ArrayCompact ArrayContains ArrayDistinct ArrayExcept ArrayIntersect ArrayJoin ArrayMax "
    "ArrayMin ArrayPosition ArrayRemove ArraySlice ArrayUnion Index Map MapKeys MapValues "
    "NamedStruct Size SortArray SortArrayByField Struct StructField Union ExtractUnion ";
static const gchar TABLES[] =
    "Explode PosExplode Inline Stack JSONTuple ParseUrlTuple ReplicateRows";

static gchar *shorten(const gchar *name)
{
    static const gchar *const prefixes[] = {"generic.GenericUDTF", "generic.GenericUDF", "UDTF",
                                            "UDF"};
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(name, prefixes[i])) {
            name += strlen(prefixes[i]);
            break;
        }
    }
    return g_strndup(name, strcspn(name, "/"));
}

gchar *ballast_function_own_name(const gchar *class_name)
{
    return shorten(g_str_has_prefix(class_name, PACKAGE) ? class_name + strlen(PACKAGE) : "");
}

/* A call is a class and its count of arguments, as "UDFSubstr/3". A macro has those of its body. */
static gboolean lists_call(const gchar *call)
{
    g_autofree gchar *name = ballast_function_own_name(call);
    /* With no argument, unix_timestamp reads the clock. */
    return g_str_equal(call, "macro") || ballast_text_is_among(name, SCALARS) ||
           (g_str_equal(name, "UnixTimeStamp") && !g_str_has_suffix(call, "/0"));
}

static gchar *name_call(json_object *node, const gchar *call)
{
    g_autofree gchar *own = ballast_function_own_name(call);
    const gchar *written = ballast_json_text(node, "name", "");
    return *written ? g_ascii_strdown(written, -1)
           : *own   ? g_ascii_strdown(own, -1)
                    : shorten(call);
}

gchar *ballast_functions_find_unlisted(json_object *expression)
{
    for (guint i = ballast_json_length(expression); i > 0; i--) {
        json_object *node = ballast_json_at(expression, i - 1);
        json_object *calls = ballast_json_get(node, "calls");
        if (ballast_json_is(node, "kind", "unread") ||
            (ballast_json_is(node, "kind", "ExprNodeGenericFuncDesc") &&
             !ballast_json_at(calls, 0)))
            return g_strdup("a call that Ballast did not read");
        for (guint call = 0; call < ballast_json_length(calls); call++) {
            if (!lists_call(ballast_json_text_at(calls, call)))
                return name_call(node, ballast_json_text_at(calls, call));
        }
    }
    return NULL;
}

gboolean ballast_functions_lists_table_function(const gchar *class_name)
{
    g_autofree gchar *name = ballast_function_own_name(class_name);
    return ballast_text_is_among(name, TABLES);
}

gboolean ballast_functions_is_hives(json_object *aggregate)
{
    return g_str_has_prefix(ballast_json_text(aggregate, "function", ""), PACKAGE);
}

/* Sums of floats depend on the order of rows, and so does which of 0.0 and -0.0 is the least. */
gboolean ballast_functions_lists_aggregate(json_object *aggregate)
{
    g_autofree gchar *name = g_ascii_strdown(ballast_json_text(aggregate, "name", ""), -1);
    const gchar *types = ballast_json_text(aggregate, "types", "");
    gboolean floats = strstr(types, "float") || strstr(types, "double");
    gboolean texts = strstr(types, "string") || strstr(types, "char");
    return ballast_functions_is_hives(aggregate) &&
           (g_str_equal(name, "count") || (ballast_text_is_among(name, "min max") && !floats) ||
            (ballast_text_is_among(name, "sum avg $sum0") && !floats && !texts));
}

gboolean ballast_functions_ignores_ties(json_object *call)
{
    g_autofree gchar *name = g_ascii_strdown(ballast_json_text(call, "name", ""), -1);
    if (ballast_text_is_among(name, "rank dense_rank percent_rank cume_dist"))
        return ballast_functions_is_hives(call);
    return ballast_functions_lists_aggregate(call) && !ballast_json_flag(call, "counts_rows");
}

gboolean ballast_functions_lists_reader(const gchar *class_name)
{
    return g_str_has_prefix(class_name, "org.apache.hadoop.") ||
           g_str_has_prefix(class_name, "org.apache.hive.");
}
