/* Is Ballast's class named in Hive's four lists of hooks? */
#include "cli/check/checks.h"

#include <string.h>

#define HOOK "ballast.hive.BallastHook"
#define MAX_TYPOS 3

typedef struct {
    const gchar *property;
    BallastLevel if_missing;
    gboolean must_be_last;
    const gchar *loss;
} HookList;

static const HookList lists[] = {
    {"hive.exec.pre.hooks", BALLAST_FAULT, FALSE, "Ballast balances nothing"},
    {"hive.semantic.analyzer.hook", BALLAST_NOTE, TRUE,
     "Ballast cannot reshape a plan, apply a split plan, or explain a statement that fails to "
     "compile"},
    {"hive.exec.post.hooks", BALLAST_NOTE, FALSE,
     "Ballast learns nothing from a run, and the log has predictions, but not what really "
     "happened"},
    {"hive.exec.failure.hooks", BALLAST_NOTE, FALSE,
     "a statement that failed after a change is changed again next time"},
};

/* The Levenshtein distance from `name` to the hook's name, ignoring case. */
static guint count_typos(const gchar *name)
{
    guint row[sizeof HOOK];
    for (guint j = 0; j < sizeof HOOK; j++)
        row[j] = j;
    for (; *name; name++) {
        guint diagonal = row[0]++;
        for (guint j = 1; j < sizeof HOOK; j++) {
            guint replaced = diagonal + (g_ascii_tolower(*name) != g_ascii_tolower(HOOK[j - 1]));
            guint shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[sizeof HOOK - 1];
}

/* The second test catches a wrong package, and a missing comma. */
static gboolean resembles_hook(const gchar *name)
{
    return count_typos(name) <= MAX_TYPOS || strcasestr(name, "BallastHook");
}

static void check_list(const HookList *list, const BallastSite *site, BallastFindings *findings)
{
    const BallastProperty *property = ballast_site_get(site, list->property);
    if (!property) {
        ballast_findings_add(findings, list->if_missing, "hook-missing", "%s is not set, so %s.",
                             list->property, list->loss);
        ballast_findings_mend(findings, "Set %s to " HOOK " in hive-site.xml.", list->property);
        return;
    }

    guint right = 0, misspelt = 0;
    g_auto(GStrv) names = g_strsplit(property->value, ",", -1);
    for (gchar **name = names; *name; name++) {
        if (g_str_equal(g_strstrip(*name), HOOK)) {
            right++;
        } else if (resembles_hook(*name)) {
            misspelt++;
            ballast_findings_add(findings, BALLAST_FAULT, "hook-misspelt",
                                 "%s names '%s'. Queries fail on a hook that Hive cannot load.",
                                 list->property, *name);
            ballast_findings_mend(findings,
                                  "At %s, write exactly " HOOK ", with commas between classes.",
                                  property->place);
        }
    }

    if (right == 1 && list->must_be_last && !g_str_equal(names[g_strv_length(names) - 1], HOOK)) {
        ballast_findings_add(
            findings, BALLAST_WARNING, "hook-order",
            "Another hook follows Ballast's in %s and might change a statement, so "
            "Ballast reshapes no plan.",
            list->property);
        ballast_findings_mend(findings, "At %s, put " HOOK " last.", property->place);
    } else if (right == 1) {
        ballast_findings_add(findings, BALLAST_OK, "hook", "%s names " HOOK ".", list->property);
    } else if (right > 1) {
        ballast_findings_add(findings, BALLAST_WARNING, "hook-repeated",
                             "%s names " HOOK " %u times.", list->property, right);
        ballast_findings_mend(findings, "At %s, keep one.", property->place);
    } else if (!misspelt) {
        ballast_findings_add(findings, list->if_missing, "hook-missing",
                             "%s does not name Ballast, so %s.", list->property, list->loss);
        ballast_findings_mend(
            findings, "Add " HOOK " to the comma-separated list at %s, the definition that wins.",
            property->place);
    }
}

void ballast_check_hooks(const BallastSite *site, BallastFindings *findings)
{
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        check_list(&lists[i], site, findings);
}
