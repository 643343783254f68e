#include "cli/report/record.h"

#include <math.h>
#include <string.h>

#include "history/result.h"
#include "wire/result.h"

#define MAX_NAME_BYTES 512
#define MAX_SENTENCE_BYTES 2048
#define MAX_STATEMENTS 32
#define MAX_STATEMENT_BYTES 32768 /* for all the statements of one piece of advice */
#define STRING_OVERHEAD 32

const gchar *const ballast_outcome_names[] = {"applied", "advised", "declined", "error"};
const gchar *const ballast_measure_names[] = {"rows", "busiest_rows", "partitions", "files",
                                              "load_millis"};

/* json-c's strings may hold NUL, which must not hide what follows it. */
static gchar *copy_text(json_object *text, gsize limit)
{
    if (!json_object_is_type(text, json_type_string))
        return g_strdup("");
    gsize length = json_object_get_string_len(text);
    g_autofree gchar *copy =
        g_utf8_make_valid(json_object_get_string(text), (gssize)MIN(length, limit));
    if (length <= limit)
        return g_steal_pointer(&copy);
    *g_utf8_prev_char(copy + strlen(copy)) = '\0'; /* the cut may have split this character */
    return g_strconcat(copy, "…", NULL);
}

static gchar *weigh(gchar *text, gsize *weight)
{
    *weight += strlen(text) + STRING_OVERHEAD;
    return text;
}

gchar *ballast_record_name(json_object *object, const gchar *key)
{
    return copy_text(ballast_json_get(object, key), MAX_NAME_BYTES);
}

gchar *ballast_record_sentence(json_object *object, const gchar *key)
{
    return copy_text(ballast_json_get(object, key), MAX_SENTENCE_BYTES);
}

static gdouble number_of(json_object *value)
{
    if (!json_object_is_type(value, json_type_int) && !json_object_is_type(value, json_type_double))
        return NAN;
    gdouble number = json_object_get_double(value);
    return number >= 0 && number <= 1e18 ? number : NAN;
}

gdouble ballast_record_number(json_object *object, const gchar *key)
{
    return number_of(ballast_json_get(object, key));
}

GDateTime *ballast_time_parse(const gchar *text)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    return g_date_time_new_from_iso8601(text, utc);
}

gsize ballast_author_read(BallastAuthor *self, json_object *record)
{
    gsize weight = 0;
    ballast_author_clear(self);
    self->user = weigh(ballast_record_name(record, "user"), &weight);
    self->query_id = weigh(ballast_record_name(record, "query_id"), &weight);
    self->time = weigh(ballast_record_name(record, "time"), &weight);
    self->text = weigh(ballast_record_name(record, "text"), &weight);
    return weight;
}

void ballast_author_clear(BallastAuthor *self)
{
    g_free(self->user);
    g_free(self->query_id);
    g_free(self->time);
    g_free(self->text);
}

void ballast_author_to_json(const BallastAuthor *self, json_object *object)
{
    ballast_json_set_text(object, "query_id", self->query_id);
    ballast_json_set_text(object, "time", self->time);
    ballast_json_set_reason(object, "user", *self->user ? self->user : NULL);
    ballast_json_set_reason(object, "text", *self->text ? self->text : NULL);
}

gdouble ballast_record_excess_rows(json_object *decision)
{
    json_object *stock = ballast_json_get(decision, "stock");
    /* The larger count, or a plan with a single reducer would seem perfectly even. */
    gdouble reducers =
        fmax(ballast_record_number(stock, "reducers"), ballast_record_number(decision, "reducers"));
    gdouble rows = ballast_record_number(decision, "rows");
    gdouble busiest = ballast_record_number(stock, "busiest_rows");
    /* Many small partitions on too few reducers are no skew. */
    gdouble largest =
        rows *
        ballast_record_number(ballast_json_at(ballast_json_get(decision, "hottest"), 0), "share");
    return fmax((largest < busiest ? largest : busiest) - rows / fmax(reducers, 1), 0);
}

static void read_side(BallastSide *side, json_object *object)
{
    for (guint m = 0; m < BALLAST_MEASURES; m++)
        side->measures[m] = ballast_record_number(object, ballast_measure_names[m]);
    json_object *list = ballast_json_get(object, "rows_per_reducer");
    guint length = ballast_json_length(list);
    side->reducers =
        fmax(ballast_record_number(object, "reducers"), length ? (gdouble)length : NAN);
    side->lane_rows = ballast_record_number(object, "lane_rows");
    side->bars = MIN(length, BALLAST_MAX_BARS);
    for (guint i = 0; i < length; i++) {
        gfloat *bar = &side->rows[(guint64)i * side->bars / length];
        *bar = fmaxf(*bar, (gfloat)number_of(ballast_json_at(list, i)));
    }
}

BallastLoggedDecision *ballast_logged_decision_new(json_object *record,
                                                   BallastLoggedOutcome outcome)
{
    BallastLoggedDecision *self = g_new0(BallastLoggedDecision, 1);
    self->weight = sizeof *self + ballast_author_read(&self->author, record);
    self->reason = weigh(ballast_record_sentence(record, "reason"), &self->weight);
    self->evidence = weigh(ballast_record_name(record, "evidence"), &self->weight);
    self->outcome = outcome;
    self->rows = ballast_record_number(record, "rows");
    self->bound_rows = ballast_record_number(ballast_json_get(record, "routed"), "bound_rows");
    self->excess_rows = ballast_record_excess_rows(record);
    read_side(&self->stock, ballast_json_get(record, "stock"));
    /* With the cause same-files, `routed` is a plan that was priced but not run. */
    gboolean unrouted = ballast_json_is(record, "cause", "same-files");
    read_side(&self->routed, ballast_json_get(record, unrouted ? "stock" : "routed"));
    self->routed.lane_rows = self->rows * ballast_record_number(record, "lane_share");

    json_object *hottest = ballast_json_get(record, "hottest");
    self->hottest = MIN(ballast_json_length(hottest), BALLAST_MAX_HOTTEST);
    for (guint i = 0; i < self->hottest; i++) {
        json_object *hot = ballast_json_at(hottest, i);
        self->partitions[i] = weigh(ballast_record_name(hot, "partition"), &self->weight);
        self->shares[i] = ballast_record_number(hot, "share");
    }
    return self;
}

BallastLoggedResult *ballast_logged_result_new(json_object *record)
{
    BallastLoggedResult *self = g_new0(BallastLoggedResult, 1);
    self->weight = sizeof *self;
    self->query_id = weigh(ballast_record_name(record, "query_id"), &self->weight);
    self->time = weigh(ballast_record_name(record, "time"), &self->weight);
    read_side(&self->predicted, ballast_json_get(record, "predicted"));
    read_side(&self->actual, ballast_json_get(record, "actual"));
    BallastResult result = ballast_result_read(record);
    self->contradicted =
        (ballast_result_find_contradictions(&result) & ~(1U << BALLAST_FIGURE_SECONDS)) != 0;
    return self;
}

void ballast_logged_decision_check(BallastLoggedDecision *self, const BallastLoggedResult *result)
{
    if (self && result && result->contradicted &&
        g_str_equal(self->author.query_id, result->query_id)) {
        self->contradicted = TRUE;
        self->actual = result->actual;
    }
}

static gchar *list_numbers(json_object *numbers)
{
    if (!json_object_is_type(numbers, json_type_object))
        return g_strdup("");
    g_autoptr(GString) out = g_string_new(NULL);
    for (struct lh_entry *entry = lh_table_head(json_object_get_object(numbers)); entry;
         entry = lh_entry_next(entry))
        if (lh_entry_v(entry))
            g_string_append_printf(out, "%s%s = %s", out->len ? ", " : "",
                                   (const gchar *)lh_entry_k(entry),
                                   json_object_get_string(lh_entry_v(entry)));
    g_autoptr(json_object) text = json_object_new_string(out->str);
    return copy_text(text, MAX_SENTENCE_BYTES);
}

/* Keeps all of the statements or none, since they are the steps of one remedy. */
static void read_statements(BallastLoggedAdvice *self, json_object *list)
{
    guint length = ballast_json_length(list);
    gsize bytes = 0;
    for (guint i = 0; i < length; i++)
        bytes += json_object_get_string_len(ballast_json_at(list, i));
    if (length > MAX_STATEMENTS || bytes > MAX_STATEMENT_BYTES)
        self->omitted = length;
    self->statements = g_new0(gchar *, length - self->omitted + 1);
    for (guint i = 0; i < length - self->omitted; i++)
        self->statements[i] = weigh(copy_text(ballast_json_at(list, i), bytes), &self->weight);
}

BallastLoggedAdvice *ballast_logged_advice_new(json_object *record, json_object *advice)
{
    BallastLoggedAdvice *self = g_new0(BallastLoggedAdvice, 1);
    self->weight = sizeof *self;
    self->query_id = weigh(ballast_record_name(record, "query_id"), &self->weight);
    self->time = weigh(ballast_record_name(record, "time"), &self->weight);
    self->message = weigh(ballast_record_sentence(advice, "message"), &self->weight);
    self->numbers = weigh(list_numbers(ballast_json_get(advice, "numbers")), &self->weight);
    read_statements(self, ballast_json_get(advice, "statements"));
    return self;
}

void ballast_logged_decision_free(BallastLoggedDecision *self)
{
    for (guint i = 0; i < self->hottest; i++)
        g_free(self->partitions[i]);
    ballast_author_clear(&self->author);
    g_free(self->reason);
    g_free(self->evidence);
    g_free(self);
}

void ballast_logged_result_free(BallastLoggedResult *self)
{
    g_free(self->query_id);
    g_free(self->time);
    g_free(self);
}

void ballast_logged_advice_free(BallastLoggedAdvice *self)
{
    g_free(self->query_id);
    g_free(self->time);
    g_free(self->message);
    g_free(self->numbers);
    g_strfreev(self->statements);
    g_free(self);
}
