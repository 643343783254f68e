#include "edits.h"

void ballast_edits_init(BallastEdits *self, guint insert)
{
    *self = (BallastEdits){insert, json_object_new_array(), json_object_new_array(),
                           json_object_new_object()};
}

void ballast_edits_clear(BallastEdits *self)
{
    json_object_put(self->now);
    json_object_put(self->after);
    json_object_put(self->kept);
}

json_object *ballast_edits_add(json_object *list, const gchar *kind)
{
    json_object *edit = ballast_json_append_object(list);
    ballast_json_set_text(edit, "edit", kind);
    return edit;
}

json_object *ballast_edits_add_own(const BallastEdits *self, json_object *list, const gchar *kind)
{
    json_object *edit = ballast_edits_add(list, kind);
    ballast_json_set_count(edit, "insert", self->insert);
    return edit;
}

void ballast_edits_set(json_object *list, const gchar *name, const gchar *value)
{
    json_object *edit = ballast_edits_add(list, "set");
    ballast_json_set_text(edit, "name", name);
    ballast_json_set_text(edit, "value", value);
}

void ballast_edits_set_number(json_object *list, const gchar *name, gdouble value)
{
    g_autofree gchar *text = g_strdup_printf("%.0f", value);
    ballast_edits_set(list, name, text);
}

void ballast_edits_name_folder(const BallastEdits *self, json_object *owner, const gchar *purpose)
{
    g_autofree gchar *name = g_strdup_printf("%s-%u", purpose, self->insert);
    ballast_json_set_text(owner, "folder", name);
}

void ballast_edits_name_faults(json_object *owner)
{
    ballast_json_set_text(ballast_json_add_object(owner, "faults"), "folder", "no-kernel");
}

static json_object *find_setting(json_object *list, const gchar *name)
{
    BALLAST_EACH (edit, name ? list : NULL) {
        if (ballast_json_is(edit, "name", name))
            return edit;
    }
    return NULL;
}

void ballast_edits_join(json_object *statement, json_object *insert)
{
    BALLAST_EACH (edit, insert) {
        json_object *earlier = find_setting(statement, ballast_json_text(edit, "name", NULL));
        if (!earlier)
            json_object_array_add(statement, json_object_get(edit));
        else if (ballast_json_number(edit, "value") > ballast_json_number(earlier, "value"))
            ballast_json_share(earlier, "value", ballast_json_get(edit, "value"));
    }
}
