#include "identity.h"

#include <string.h>

#include "base/dates.h"
#include "base/json.h"
#include "read/advice/scans.h"

#define FINGERPRINT_DIGITS 24
#define DIGEST_DIGITS 8

static void add(GChecksum *sum, const gchar *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static gboolean is_literal(const BallastNode *node)
{
    if (ballast_node_is(node, "MINUS PLUS") && node->size == 2)
        node++;
    return g_str_has_suffix(node->kind, "Literal") || strstr(node->kind, "LITERAL") ||
           ballast_node_is(node, "Number KW_TRUE KW_FALSE");
}

gchar *ballast_identity_fingerprint(const BallastSyntax *syntax, const gchar *user)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    add(sum, user);
    add(sum, syntax->database);
    const BallastNode *root = syntax->root;
    g_autofree guint *depths = g_new0(guint, root->size);
    const BallastNode *literal = NULL; /* the previous node, if it was a literal */
    for (const BallastNode *node = root; node < root + root->size;
         node += literal ? node->size : 1) {
        gboolean follows = literal && literal->parent == node->parent;
        literal = is_literal(node) ? node : NULL;
        /* Neighbouring literals count as one, so an IN list may have any length. */
        if (literal && follows)
            continue;
        guint depth = depths[node - root] = node == root ? 0 : depths[node->parent - root] + 1;
        g_autofree gchar *name =
            ballast_node_is(node, "Identifier") ? ballast_date_remove(node->name) : g_strdup("");
        g_autofree gchar *word =
            g_strdup_printf("%u %s %s", depth, literal ? "?" : node->kind, name);
        add(sum, word);
    }
    return g_strndup(g_checksum_get_string(sum), FINGERPRINT_DIGITS);
}

/*
 * This hashes the values that the session set, because compiling may change the statement's own
 * copy.
 */
gchar *ballast_identity_setup(const BallastReading *reading)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    json_object *settings = ballast_json_get(reading->hive, "settings");
    g_autofree const gchar **names = ballast_json_keys(settings);
    for (const gchar **name = names; *name; name++) {
        json_object *setting = ballast_json_get(settings, *name);
        if (ballast_json_flag(setting, "set")) {
            add(sum, *name);
            add(sum, ballast_json_text(setting, "session", ""));
        }
    }
    add(sum, ballast_json_text(reading->hive, "version", ""));
    return g_strndup(g_checksum_get_string(sum), DIGEST_DIGITS);
}

gchar *ballast_identity_options(const BallastReading *reading)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    add(sum, json_object_to_json_string(ballast_json_get(reading->request, "settings")));
    return g_strndup(g_checksum_get_string(sum), DIGEST_DIGITS);
}

gint ballast_identity_date(const BallastReading *reading)
{
    gint latest = 0;
    const BallastNode *root = reading->syntax->root;
    for (const BallastNode *node = root; node < root + root->size; node++) {
        gint date = node->count == 0 ? ballast_date_in(node->text) : 0;
        latest = MAX(latest, date);
    }
    if (latest > 0)
        return latest;
    BALLAST_OPERATORS (op, reading->graph->operators) {
        json_object *names = ballast_operator_get(op, "partitions");
        for (guint i = 0; i < ballast_json_length(names); i++) {
            gint date = ballast_date_in(ballast_json_text_at(names, i));
            latest = MAX(latest, date);
        }
    }
    return latest;
}

gdouble ballast_identity_bytes(const BallastReading *reading)
{
    gdouble bytes = 0;
    BALLAST_OPERATORS (op, reading->graph->operators) {
        if (ballast_operator_get(op, "bytes"))
            bytes += ballast_json_number(op->json, "bytes");
        else if (ballast_operator_is(op,
                                     "TableScanDesc")) /* nothing is measured for a static insert */
            bytes += ballast_scan_recorded_bytes(op);
    }
    return bytes;
}
