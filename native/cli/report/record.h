/*
 * What the report keeps of a log record (docs/log.md): copies of bounded size. A number that the
 * record lacks is NaN, and such a text is empty. Each `weight` is about the bytes of memory that
 * the copy holds.
 */
#pragma once

#include "base/json.h"

#define BALLAST_MAX_BARS 64
#define BALLAST_MAX_HOTTEST 5

typedef enum {
    BALLAST_APPLIED,
    BALLAST_ADVISED,
    BALLAST_DECLINED,
    BALLAST_ERRED,
    BALLAST_OUTCOMES,
} BallastLoggedOutcome;

typedef enum {
    BALLAST_ROWS,
    BALLAST_BUSIEST_ROWS,
    BALLAST_PARTITIONS,
    BALLAST_FILES,
    BALLAST_LOAD_MILLIS,
    BALLAST_MEASURES,
} BallastMeasure;

/* As the log spells them. */
extern const gchar *const ballast_outcome_names[BALLAST_OUTCOMES];
extern const gchar *const ballast_measure_names[BALLAST_MEASURES];

/* Who ran a statement, and when. */
typedef struct {
    gchar *user, *query_id, *time;
    gchar *text; /* the start of the statement's text */
} BallastAuthor;

/* One side of a comparison: a record's `stock`, `routed`, `predicted` or `actual`. */
typedef struct {
    gdouble measures[BALLAST_MEASURES];
    gdouble reducers;
    gdouble lane_rows; /* rows that feeders write, so no reducer gets them */
    guint bars;
    gfloat rows[BALLAST_MAX_BARS]; /* with more reducers, a bar is the busiest of several */
} BallastSide;

typedef struct {
    BallastAuthor author;
    gchar *reason, *evidence;
    BallastLoggedOutcome outcome;
    gdouble rows, bound_rows, excess_rows;
    BallastSide stock, routed;
    gboolean contradicted; /* the run contradicted the prediction; `actual` has its figures */
    BallastSide actual;
    guint hottest;
    gchar *partitions[BALLAST_MAX_HOTTEST];
    gdouble shares[BALLAST_MAX_HOTTEST];
    gsize weight;
} BallastLoggedDecision;

typedef struct {
    gchar *query_id, *time;
    BallastSide predicted, actual;
    gboolean contradicted; /* the run contradicted a prediction other than its time */
    gsize weight;
} BallastLoggedResult;

typedef struct {
    gchar *query_id, *time, *message;
    gchar *numbers; /* "name = value, ..." */
    GStrv statements;
    guint omitted; /* statements too long to keep: part of one would be worse than none */
    gsize weight;
} BallastLoggedAdvice;

/* Copies a name or a sentence, ending it with an ellipsis if it is long. Free with g_free(). */
gchar *ballast_record_name(json_object *object, const gchar *key);
gchar *ballast_record_sentence(json_object *object, const gchar *key);

gdouble ballast_record_number(json_object *object, const gchar *key);

/* A time of ISO 8601, in UTC unless it names a zone; or NULL. */
GDateTime *ballast_time_parse(const gchar *text);

/* Replaces what `self` holds, and returns its weight. `self` starts with zeros. */
gsize ballast_author_read(BallastAuthor *self, json_object *record);
void ballast_author_clear(BallastAuthor *self);
void ballast_author_to_json(const BallastAuthor *self, json_object *object);

/* The rows above an even share that the largest partition gives its reducer in Hive's own plan; 0
 * if unknown. */
gdouble ballast_record_excess_rows(json_object *decision);

BallastLoggedDecision *ballast_logged_decision_new(json_object *record,
                                                   BallastLoggedOutcome outcome);
BallastLoggedResult *ballast_logged_result_new(json_object *record);
BallastLoggedAdvice *ballast_logged_advice_new(json_object *record, json_object *advice);

/* Marks the decision if the result is its own, and contradicts it. Either may be NULL. */
void ballast_logged_decision_check(BallastLoggedDecision *self, const BallastLoggedResult *result);

void ballast_logged_decision_free(BallastLoggedDecision *self);
void ballast_logged_result_free(BallastLoggedResult *self);
void ballast_logged_advice_free(BallastLoggedAdvice *self);
