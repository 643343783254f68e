#include "cli/check/checks.h"

#include "advise/advise.h"
#include "model/settings.h"

#include <string.h>

#define PREFIX "ballast."
#define WHITELIST "hive.security.authorization.sqlstd.confwhitelist"
#define STOCK_PARTITIONER "org.apache.hadoop.hive.ql.io.DefaultHivePartitioner"

static void check_engine(const BallastSite *site, BallastFindings *findings)
{
    const BallastProperty *engine = ballast_site_get(site, "hive.execution.engine");
    if (!engine || g_ascii_strcasecmp(engine->value, "mr") == 0) {
        ballast_findings_add(findings, BALLAST_OK, "engine", "The engine is MapReduce.");
    } else if (g_ascii_strcasecmp(engine->value, "tez") == 0) {
        ballast_findings_add(findings, BALLAST_OK, "engine", "The engine is Tez.");
    } else {
        ballast_findings_add(findings, BALLAST_FAULT, "engine",
                             "hive.execution.engine is '%s'. Ballast knows only Tez and MapReduce.",
                             engine->value);
        ballast_findings_mend(findings, "At %s, set it to tez.", engine->place);
    }
}

static void check_partitioner(const BallastSite *site, BallastFindings *findings)
{
    const BallastProperty *partitioner = ballast_site_get(site, "hive.mapred.partitioner");
    if (!partitioner || g_str_equal(partitioner->value, STOCK_PARTITIONER))
        return;
    ballast_findings_add(findings, BALLAST_FAULT, "partitioner",
                         "hive.mapred.partitioner is '%s', so Ballast routes nothing.",
                         partitioner->value);
    ballast_findings_mend(findings,
                          "Remove the property at %s. Ballast's routing works through Hive's own "
                          "partitioner.",
                          partitioner->place);
}

/* Ranger and SQL-standard authorization let a user SET only what matches one of two patterns. */
static void check_whitelist(const BallastSite *site, BallastFindings *findings)
{
    const BallastProperty *enabled = ballast_site_get(site, "hive.security.authorization.enabled");
    if (!enabled || g_ascii_strcasecmp(enabled->value, "true") != 0)
        return;
    const BallastProperty *lists[] = {ballast_site_get(site, WHITELIST),
                                      ballast_site_get(site, WHITELIST ".append")};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (lists[i] && strstr(lists[i]->value, "ballast"))
            return;
    }
    ballast_findings_add(findings, BALLAST_WARNING, "whitelist",
                         "Authorization is on, and may refuse SET ballast.mode and the others.");
    ballast_findings_mend(findings, "Add ballast\\..* to " WHITELIST ".append, after a | if that "
                                    "is set already.");
}

static gboolean check_own(gpointer name, gpointer value, gpointer findings)
{
    const BallastProperty *property = value;
    if (g_ascii_strncasecmp(name, PREFIX, strlen(PREFIX)) != 0)
        return FALSE;

    g_autoptr(GError) error = NULL;
    BallastSettings settings;
    ballast_settings_init(&settings);
    gboolean valid = ballast_settings_set(&settings, name, property->value, &error);
    g_autofree gchar *unknown = ballast_advise_check_ids(settings.silenced);
    const gchar *page = unknown ? "advice" : "plans";
    unknown = unknown ? unknown : ballast_moves_check_names(settings.moves_off);
    if (unknown) {
        ballast_findings_add(findings, BALLAST_FAULT, "setting", "%s: %s.", (gchar *)name, unknown);
        ballast_findings_mend(findings, "At %s, correct or remove it: see docs/%s.md.",
                              property->place, page);
    } else if (!valid) {
        ballast_findings_add(findings, BALLAST_FAULT, "setting", "%s.", error->message);
        ballast_findings_mend(findings, "At %s, correct or remove %s: see docs/settings.md.",
                              property->place, (gchar *)name);
    } else if (g_str_equal(name, "ballast.enabled") &&
               g_ascii_strcasecmp(property->value, "false") == 0) {
        ballast_findings_add(findings, BALLAST_NOTE, "mode",
                             "ballast.enabled is false, so Ballast does nothing.");
        ballast_findings_mend(findings, "At %s, set it to true. That needs no restart.",
                              property->place);
    } else if (settings.mode != BALLAST_MODE_APPLY) {
        ballast_findings_add(findings, BALLAST_NOTE, "mode",
                             "%s is %s, so Ballast changes no plan.", (gchar *)name,
                             property->value);
        ballast_findings_mend(findings, "At %s, set it to apply when you are ready.",
                              property->place);
    } else {
        ballast_findings_add(findings, BALLAST_OK, "setting", "%s is %s.", (gchar *)name,
                             property->value);
    }
    ballast_settings_clear(&settings);
    return FALSE;
}

void ballast_check_settings(const BallastSite *site, BallastFindings *findings)
{
    check_engine(site, findings);
    check_partitioner(site, findings);
    check_whitelist(site, findings);
    g_tree_foreach(site->properties, check_own, findings);
}
