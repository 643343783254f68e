#include "advise.h"

#include <string.h>

#include "base/lines.h"
#include "division.h"

#define SILENCE "ballast.advice.silence"
/* No rule begins a metastore call after this long, or past half of the decision's time left. */
#define MAX_MICROS (2 * G_TIME_SPAN_SECOND)
#define MAX_LINE_BYTES 2000
/* An insert that runs shows at most this many lines: what was done, and one thing to do. */
#define BRIEF_LINES 2

typedef struct {
    const gchar *id;
    void (*run)(BallastAdvice *self);
} Rule;

#define ENTRY(name, id) {id, ballast_rule_##name},
static const Rule RULES[] = {BALLAST_RULES(ENTRY)};

gchar *ballast_advise_check_ids(GStrv ids)
{
    const gchar *known[G_N_ELEMENTS(RULES) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(RULES); i++)
        known[i] = RULES[i].id;
    for (; *ids; ids++) {
        if (!**ids || g_strv_contains(known, *ids))
            continue;
        g_autofree gchar *shown = ballast_text_printable(*ids);
        g_autofree gchar *list = g_strjoinv(", ", (GStrv)known);
        return g_strdup_printf("'%s' is not a rule. The rules are %s", shown, list);
    }
    return NULL;
}

/*
 * Withholds all of a piece's statements if one has characters that would not show as they are. They
 * cannot be escaped: HiveQL has no escape in a name, and takes a static partition's value as it is
 * written.
 */
static void withhold_unreadable(BallastRemark *piece)
{
    for (guint i = 0; i < piece->statements->len; i++) {
        if (!ballast_text_is_plain(piece->statements->pdata[i]))
            g_ptr_array_set_size(piece->statements, 0);
    }
}

static void run_rules(BallastAdvice *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(RULES) && !self->done; i++) {
        self->rule = RULES[i].id;
        if (!g_strv_contains((const gchar *const *)self->settings->silenced, self->rule) &&
            !g_strv_contains((const gchar *const *)self->settings->admins_silenced, self->rule))
            RULES[i].run(self);
    }
    for (guint i = 0; i < self->pieces->len; i++)
        withhold_unreadable(ballast_remark_at(self->pieces, i));
}

static gboolean fits_a_line(const gchar *statement)
{
    for (const gchar *at = statement; *at; at++) {
        if (g_ascii_iscntrl(*at))
            return FALSE;
    }
    return strlen(statement) <= MAX_LINE_BYTES;
}

/* All of a piece's statements or none: half of a remedy may do harm. */
static void say_piece(GPtrArray *lines, const BallastRemark *piece)
{
    gboolean shown = TRUE;
    for (guint i = 0; i < piece->statements->len; i++)
        shown = shown && fits_a_line(piece->statements->pdata[i]);
    ballast_say(lines, "advice for %s (%s): %s%s", piece->table, piece->rule, piece->message,
                shown ? "" : ". The statements are in the decision log");
    for (guint i = 0; shown && i < piece->statements->len; i++)
        g_ptr_array_add(lines, g_strconcat("Ballast:   ", piece->statements->pdata[i], ";", NULL));
}

/* Outside EXPLAIN the first piece has one line, and the others none. */
static void say_first_piece(GPtrArray *lines, const GPtrArray *pieces)
{
    const BallastRemark *piece = ballast_remark_at(pieces, 0);
    const gchar *more = pieces->len > 1              ? ". EXPLAIN has this and more advice in full"
                        : piece->statements->len > 0 ? ". EXPLAIN has the statements to run"
                                                     : "";
    ballast_say(lines, "advice for %s (%s): %s%s", piece->table, piece->rule, piece->message, more);
}

void ballast_advise_add(const BallastDecision *decision, const BallastAdviceFacts *statement,
                        GPtrArray *remarks, GPtrArray *lines)
{
    const BallastRequest *request = decision->job.request;
    if (request->compiling)
        return;
    g_autoptr(BallastAdviceFacts) none = ballast_advice_facts_new();
    statement = BALLAST_OR(statement, none);
    gint64 now = g_get_monotonic_time();
    BallastAdvice self = {
        .settings = &request->settings,
        .hive = request->hive,
        .split_bytes = statement->split_bytes,
        .private_values = request->private_values,
        .decision = decision,
        .statement = statement,
        .metastore = decision->job.facts->metastore,
        .deadline = now + MIN(MAX_MICROS, (decision->job.facts->deadline - now) / 2),
        .pieces = remarks,
    };
    ballast_division_init_written(&self);
    run_rules(&self);
    ballast_division_clear(&self.written);

    g_autofree gchar *fault = ballast_advise_check_ids(request->settings.silenced);
    if (fault)
        ballast_say(lines, SILENCE ": %s", fault);
    if (request->tabulates) {
        for (guint i = 0; i < remarks->len; i++)
            say_piece(lines, ballast_remark_at(remarks, i));
    } else if (remarks->len > 0 && lines->len < BRIEF_LINES) {
        say_first_piece(lines, self.pieces);
    }
}

GPtrArray *ballast_advise_table(const BallastStored *stored, const BallastSettings *settings,
                                BallastMetastore *metastore)
{
    GPtrArray *remarks = ballast_remarks_new();
    g_autoptr(BallastAdviceFacts) none = ballast_advice_facts_new();
    BallastAdvice self = {
        .settings = settings,
        .hive = {.default_partition = stored->default_partition, BALLAST_DEFAULT_LIMITS},
        .split_bytes = stored->split_bytes,
        .stored = stored,
        .statement = none,
        .metastore = metastore,
        .deadline = G_MAXINT64,
        .pieces = remarks,
    };
    if (stored->table->kind == BALLAST_TABLE_OTHER)
        return remarks;
    ballast_division_init_stored(&self);
    run_rules(&self);
    ballast_division_clear(&self.written);
    return remarks;
}
