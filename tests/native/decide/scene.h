/* A first load of 1 GB from a temporary table, so that the only evidence is the host's sample. */
#pragma once

#include "decide/decide.h"

typedef struct {
    json_object *request;
    json_object *sample;
    json_object *reply;
    guint samples_taken;
} Scene;

/* `hot` of the rows are in one of `keys` partitions, and the sample saw all there are. */
Scene *scene_new(guint keys, gdouble hot);
void scene_free(Scene *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* Sets the request's value at a JSON pointer. */
void scene_set(Scene *self, const gchar *pointer, const gchar *json);

/* Decides, and returns the cause. */
const gchar *scene_decide(Scene *self);

/* From the last reply; NULL and 0 where it has no such thing. */
json_object *scene_get(const Scene *self, const gchar *pointer);
gint scene_number(const Scene *self, const gchar *pointer);
gboolean scene_says(const Scene *self, const gchar *pointer, const gchar *words);
