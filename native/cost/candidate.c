#include "candidate.h"

BallastCandidate *ballast_candidate_new(const BallastPlan *plan)
{
    BallastCandidate *self = g_new(BallastCandidate, 1);
    *self = (BallastCandidate){.plan = *plan};
    return self;
}

BallastCandidate *ballast_candidate_derive(const BallastCandidate *from, BallastMoveId move)
{
    BallastCandidate *self = g_memdup2(from, sizeof *from);
    self->from = from;
    self->moves |= ballast_moves_only(move);
    self->write.shares = g_memdup2(from->write.shares, from->write.writers * sizeof(gdouble));
    self->exchange.routing =
        from->exchange.routing ? g_rc_box_acquire(from->exchange.routing) : NULL;
    self->refused = g_strdup(from->refused);
    ballast_split_plan_ref(self->exchange.split);
    return self;
}

static void clear_routing(gpointer routing)
{
    ballast_routing_free(g_memdup2(routing, sizeof(BallastRouting)));
}

void ballast_candidate_free(BallastCandidate *self)
{
    ballast_split_plan_unref(self->exchange.split);
    g_free(self->write.shares);
    g_free(self->refused);
    if (self->exchange.routing)
        g_rc_box_release_full(self->exchange.routing, clear_routing);
    g_free(self);
}

gboolean ballast_candidate_keeps_files(const BallastCandidate *self)
{
    return !self->from || (self->keeps_files && ballast_candidate_keeps_files(self->from));
}

void ballast_candidate_refuse(BallastCandidate *self, BallastCause cause, const gchar *format, ...)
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
    g_free(self->write.shares);
    self->write.writers = writers;
    self->write.shares = g_new(gdouble, writers);
    for (guint i = 0; i < writers; i++)
        self->write.shares[i] = loads ? loads[i] / total : 1.0 / writers;
    ballast_loads_sort(self->write.shares, writers);
}

/* The routing is reference-counted, so that candidates derived from this one can share it. */
void ballast_candidate_set_routing(BallastCandidate *self, BallastRouting *routing)
{
    self->exchange.routing = g_rc_box_dup(sizeof *routing, routing);
    g_free(routing);
}
