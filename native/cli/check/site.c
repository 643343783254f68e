#include "cli/check/site.h"

#include "cli/text.h"

#include <string.h>

#define MAX_SUBSTITUTIONS 20 /* Hadoop's limit, which also ends a cycle */

/* Hadoop takes each of these as a child of <property>, or as its attribute. */
enum { NAME, VALUE, FINAL, FIELDS };
static const gchar *const field_names[FIELDS] = {"name", "value", "final"};

typedef struct {
    BallastSite *site;
    BallastFindings *findings;
    const gchar *path;
    gchar *fields[FIELDS]; /* of the open <property> */
    gint line;             /* where it opened */
    GString *text;         /* since the last start tag */
} Parser;

static void property_free(gpointer data)
{
    BallastProperty *property = data;
    g_free(property->value);
    g_free(property->place);
    g_free(property);
}

static void set_field(Parser *parser, const gchar *name, const gchar *text)
{
    for (guint field = 0; field < FIELDS; field++) {
        /* To Hadoop an empty element is no value at all, so an earlier definition stays in
         * force. */
        if (g_str_equal(name, field_names[field]) && *text) {
            g_free(parser->fields[field]);
            parser->fields[field] = g_strstrip(g_strdup(text));
        }
    }
}

static void clear_fields(Parser *parser)
{
    for (guint field = 0; field < FIELDS; field++)
        g_clear_pointer(&parser->fields[field], g_free);
}

static void define_property(Parser *parser)
{
    gchar **fields = parser->fields;
    if (!fields[NAME] || !fields[VALUE])
        return;
    const BallastProperty *earlier = ballast_site_get(parser->site, fields[NAME]);
    if (earlier && earlier->final)
        return;
    BallastProperty *property = g_new(BallastProperty, 1);
    property->value = g_steal_pointer(&fields[VALUE]);
    property->place = g_strdup_printf("%s:%d", parser->path, parser->line);
    property->final = g_strcmp0(fields[FINAL], "true") == 0;
    g_tree_insert(parser->site->properties, g_steal_pointer(&fields[NAME]), property);
}

static void on_start(GMarkupParseContext *context, const gchar *element, const gchar **names,
                     const gchar **values, gpointer data, GError **error G_GNUC_UNUSED)
{
    Parser *parser = data;
    g_string_truncate(parser->text, 0);
    if (g_str_equal(element, "property")) {
        clear_fields(parser);
        gint column;
        g_markup_parse_context_get_position(context, &parser->line, &column);
        /* GMarkup has read one character past the tag. If that was a line end, its line is one too
         * high. */
        parser->line -= column == 1;
        for (guint i = 0; names[i]; i++)
            set_field(parser, names[i], values[i]);
    } else if (g_str_has_suffix(element, ":include")) {
        ballast_findings_add(parser->findings, BALLAST_WARNING, "conf-include",
                             "%s includes another file, which this check does not read.",
                             parser->path);
        ballast_findings_mend(parser->findings,
                              "Keep the hooks and Ballast's settings in the site file itself.");
    }
}

static void on_end(GMarkupParseContext *context G_GNUC_UNUSED, const gchar *element, gpointer data,
                   GError **error G_GNUC_UNUSED)
{
    Parser *parser = data;
    if (g_str_equal(element, "property"))
        define_property(parser);
    else
        set_field(parser, element, parser->text->str);
}

static void on_text(GMarkupParseContext *context G_GNUC_UNUSED, const gchar *text, gsize length,
                    gpointer data, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(((Parser *)data)->text, text, (gssize)length);
}

static gboolean read_file(BallastSite *self, const gchar *path, BallastFindings *findings)
{
    g_autoptr(GError) error = NULL;
    g_autofree gchar *xml = ballast_text_read(path, &error);
    if (!xml) {
        ballast_findings_add(findings, BALLAST_FAULT, "conf-unreadable", "%s.", error->message);
        ballast_findings_mend(findings, "Make it a readable UTF-8 file, and check again.");
        return FALSE;
    }

    static const GMarkupParser callbacks = {on_start, on_end, on_text, NULL, NULL};
    g_autoptr(GString) text = g_string_new(NULL);
    Parser parser = {.site = self, .findings = findings, .path = path, .text = text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &parser, NULL);
    gboolean parsed = g_markup_parse_context_parse(context, xml, -1, &error) &&
                      g_markup_parse_context_end_parse(context, &error);
    clear_fields(&parser);
    if (!parsed) {
        ballast_findings_add(findings, BALLAST_FAULT, "conf-malformed",
                             "%s is not well-formed XML. %s.", path, error->message);
        ballast_findings_mend(findings, "Correct the XML there, and check again.");
        return FALSE;
    }
    ballast_findings_add(findings, BALLAST_OK, "conf", "Read %s.", path);
    return TRUE;
}

static gboolean substitute(gpointer name G_GNUC_UNUSED, gpointer value, gpointer site)
{
    BallastProperty *property = value;
    GString *text = g_string_new(property->value);
    for (guint i = 0; i < MAX_SUBSTITUTIONS; i++) {
        const gchar *open = strstr(text->str, "${");
        const gchar *close = open ? strchr(open, '}') : NULL;
        if (!close)
            break;
        g_autofree gchar *variable = g_strndup(open + 2, close - open - 2);
        const BallastProperty *other = ballast_site_get(site, variable);
        if (!other)
            break;
        gssize at = open - text->str;
        g_string_insert(g_string_erase(text, at, close + 1 - open), at, other->value);
    }
    g_free(property->value);
    property->value = g_string_free(text, FALSE);
    return FALSE;
}

static gint compare_names(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

BallastSite *ballast_site_read(const gchar *conf, BallastFindings *findings)
{
    static const gchar *const files[] = {"hive-site.xml", "hiveserver2-site.xml"};
    g_autoptr(BallastSite) self = g_new(BallastSite, 1);
    self->properties = g_tree_new_full(compare_names, NULL, g_free, property_free);

    gboolean found = FALSE, readable = TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree gchar *path = g_build_filename(conf, files[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            found = TRUE;
            readable &= read_file(self, path, findings);
        }
    }
    if (!found) {
        ballast_findings_add(findings, BALLAST_FAULT, "conf-missing", "Found no %s or %s in %s.",
                             files[0], files[1], conf);
        ballast_findings_mend(findings, "Give --conf the folder that HiveServer2 reads.");
    }
    if (!found || !readable)
        return NULL;
    g_tree_foreach(self->properties, substitute, self);
    return g_steal_pointer(&self);
}

void ballast_site_free(BallastSite *self)
{
    g_tree_unref(self->properties);
    g_free(self);
}

const BallastProperty *ballast_site_get(const BallastSite *self, const gchar *name)
{
    return g_tree_lookup(self->properties, name);
}
