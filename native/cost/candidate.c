#include "candidate.h"

BallastCandidate *ballast_candidate_new(const BallastPlan *plan)
{
    BallastCandidate *self = g_new(BallastCandidate, 1);
    *self = (BallastCandidate){
        .moves = json_object_new_array(), .plan = *plan, .notes = json_object_new_object()};
    return self;
}

BallastCandidate *ballast_candidate_derive(const BallastCandidate *from, const gchar *move)
{
    BallastCandidate *self = g_memdup2(from, sizeof *from);
    self->from = from;
    self->moves = json_object_new_array();
    ballast_json_append_all(self->moves, from->moves);
    ballast_json_append_text(self->moves, move);
    self->shares = g_memdup2(from->shares, from->writers * sizeof(gdouble));
    self->routing = from->routing ? g_rc_box_acquire(from->routing) : NULL;
    self->refused = g_strdup(from->refused);
    self->notes = NULL;
    json_object_deep_copy(from->notes, &self->notes, NULL);
    return self;
}

static void clear_routing(gpointer routing)
{
    ballast_routing_free(g_memdup2(routing, sizeof(BallastRouting)));
}

void ballast_candidate_free(BallastCandidate *self)
{
    json_object_put(self->moves);
    json_object_put(self->notes);
    g_free(self->shares);
    g_free(self->refused);
    if (self->routing)
        g_rc_box_release_full(self->routing, clear_routing);
    g_free(self);
}

gboolean ballast_candidate_has(const BallastCandidate *self, const gchar *move)
{
    return ballast_json_find(self->moves, move) >= 0;
}

void ballast_candidate_refuse(BallastCandidate *self, const gchar *cause, const gchar *format, ...)
{
    if (self->refused)
        return;
    va_list arguments;
    va_start(arguments, format);
    self->refused = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    self->cause = cause;
}

void ballast_candidate_set_writers(BallastCandidate *self, guint writers, const gdouble *loads,
                                   gdouble total)
{
    g_free(self->shares);
    self->writers = writers;
    self->shares = g_new(gdouble, writers);
    for (guint i = 0; i < writers; i++)
        self->shares[i] = loads ? loads[i] / total : 1.0 / writers;
    ballast_loads_sort(self->shares, writers);
}

/* Candidates that are derived from this one share it. */
void ballast_candidate_set_routing(BallastCandidate *self, BallastRouting *routing)
{
    self->routing = g_rc_box_dup(sizeof *routing, routing);
    g_free(routing);
}

gchar *ballast_candidate_name(const BallastCandidate *self)
{
    g_auto(GStrv) moves = ballast_json_strv(self->moves);
    return *moves ? g_strjoinv(", ", moves) : g_strdup("Hive's own plan");
}
