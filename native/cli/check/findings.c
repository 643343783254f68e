#include "cli/check/findings.h"

#include "cli/text.h"

#include <stdio.h>

typedef struct {
    BallastLevel level;
    const gchar *id;
    gchar *message, *mend;
} Finding;

struct BallastFindings {
    GPtrArray *list;
};

static const gchar *const level_names[] = {"ok", "note", "warning", "fault"};

static void finding_free(gpointer data)
{
    Finding *finding = data;
    g_free(finding->message);
    g_free(finding->mend);
    g_free(finding);
}

BallastFindings *ballast_findings_new(void)
{
    BallastFindings *self = g_new(BallastFindings, 1);
    self->list = g_ptr_array_new_with_free_func(finding_free);
    return self;
}

void ballast_findings_free(BallastFindings *self)
{
    g_ptr_array_unref(self->list);
    g_free(self);
}

void ballast_findings_add(BallastFindings *self, BallastLevel level, const gchar *id,
                          const gchar *format, ...)
{
    Finding *finding = g_new(Finding, 1);
    va_list arguments;
    va_start(arguments, format);
    *finding = (Finding){level, id, g_strdup_vprintf(format, arguments), NULL};
    va_end(arguments);
    g_ptr_array_add(self->list, finding);
}

void ballast_findings_mend(BallastFindings *self, const gchar *format, ...)
{
    Finding *last = self->list->pdata[self->list->len - 1];
    va_list arguments;
    va_start(arguments, format);
    last->mend = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

guint ballast_findings_count(const BallastFindings *self, BallastLevel level)
{
    guint count = 0;
    for (guint i = 0; i < self->list->len; i++)
        count += ((const Finding *)self->list->pdata[i])->level == level;
    return count;
}

void ballast_findings_print(const BallastFindings *self)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < self->list->len; i++) {
        const Finding *finding = self->list->pdata[i];
        ballast_text_line(out, "%-8s %s", level_names[finding->level], finding->message);
        if (finding->mend)
            ballast_text_line(out, "%-8s Mend: %s", "", finding->mend);
    }
    guint faults = ballast_findings_count(self, BALLAST_FAULT);
    printf("%s\n%s, %s. %s\n", out->str, ballast_figure_of(faults, "fault").text,
           ballast_figure_of(ballast_findings_count(self, BALLAST_WARNING), "warning").text,
           faults ? "After mending, restart HiveServer2." : "The installation is right.");
}

void ballast_findings_print_json(const BallastFindings *self)
{
    guint faults = ballast_findings_count(self, BALLAST_FAULT);
    g_autoptr(json_object) root = json_object_new_object();
    json_object_object_add(root, "ok", json_object_new_boolean(faults == 0));
    ballast_json_set_count(root, "faults", faults);
    ballast_json_set_count(root, "warnings", ballast_findings_count(self, BALLAST_WARNING));
    json_object *list = ballast_json_add_list(root, "findings");
    for (guint i = 0; i < self->list->len; i++) {
        const Finding *finding = self->list->pdata[i];
        json_object *item = ballast_json_append_object(list);
        ballast_json_set_text(item, "level", level_names[finding->level]);
        ballast_json_set_text(item, "id", finding->id);
        ballast_json_set_text(item, "message", finding->message);
        if (finding->mend)
            ballast_json_set_text(item, "mend", finding->mend);
    }
    ballast_text_print_json(root);
}
