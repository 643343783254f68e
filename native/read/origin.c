#include "origin.h"

#include "expression.h"
#include "functions.h"

static gboolean may_evaluate(json_object *expression)
{
    g_autofree gchar *unlisted = ballast_functions_find_unlisted(expression);
    return ballast_json_length(expression) > 0 && !unlisted;
}

static void add_key(BallastOrigin *self, json_object *key)
{
    json_object_array_add(self->keys, may_evaluate(key) ? json_object_get(key) : NULL);
}

static void add_filter(BallastOrigin *self, json_object *filter)
{
    if (may_evaluate(filter))
        json_object_array_add(self->filters, json_object_get(filter));
    else
        self->other_filters = TRUE;
}

BallastOrigin *ballast_origin_new(json_object *keys)
{
    BallastOrigin *self = g_new0(BallastOrigin, 1);
    self->keys = json_object_new_array();
    self->filters = json_object_new_array();
    BALLAST_EACH (key, keys)
        add_key(self, key);
    return self;
}

void ballast_origin_free(BallastOrigin *self)
{
    json_object_put(self->keys);
    json_object_put(self->filters);
    g_free(self);
}

static BallastOrigin *new_like(const BallastOrigin *self, BallastRelation relation)
{
    BallastOrigin *copy = ballast_origin_new(NULL);
    copy->relation = MAX(self->relation, relation);
    copy->other_filters = self->other_filters;
    return copy;
}

BallastOrigin *ballast_origin_copy(const BallastOrigin *self, BallastRelation relation)
{
    BallastOrigin *copy = new_like(self, relation);
    ballast_json_append_all(copy->keys, self->keys);
    ballast_json_append_all(copy->filters, self->filters);
    return copy;
}

BallastOrigin *ballast_origin_through(const BallastOrigin *self, json_object *columns,
                                      BallastRelation relation)
{
    BallastOrigin *copy = new_like(self, relation);
    BALLAST_EACH (key, self->keys) {
        g_autoptr(json_object) replaced = ballast_expression_substitute(key, columns);
        add_key(copy, replaced);
    }
    BALLAST_EACH (filter, self->filters) {
        g_autoptr(json_object) replaced = ballast_expression_substitute(filter, columns);
        add_filter(copy, replaced);
    }
    return copy;
}

void ballast_origin_filter(BallastOrigin *self, json_object *predicate)
{
    g_autoptr(json_object) conditions = ballast_expression_conditions(predicate);
    BALLAST_EACH (condition, conditions)
        add_filter(self, condition);
}

gboolean ballast_origin_has_all_keys(const BallastOrigin *self)
{
    BALLAST_EACH (key, self->keys) {
        if (!key)
            return FALSE;
    }
    return TRUE;
}

json_object *ballast_origin_columns(const BallastOrigin *self, gboolean with_filters)
{
    json_object *names = json_object_new_array();
    BALLAST_EACH (key, self->keys)
        ballast_expression_list_columns(key, names);
    BALLAST_EACH (filter, with_filters ? self->filters : NULL)
        ballast_expression_list_columns(filter, names);
    return names;
}
