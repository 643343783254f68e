/* `ballast check`: finds Hive's conf folder and aux path, runs the checks in check/, and prints
 * what they found. */
#include "cli/check/checks.h"
#include "cli/command.h"

static gchar *conf_option, *aux_option;

static const GOptionEntry options[] = {
    {"conf", 0, 0, G_OPTION_ARG_FILENAME, &conf_option, "Hive's conf folder", "DIR"},
    {"aux", 0, 0, G_OPTION_ARG_FILENAME, &aux_option,
     "Hive's aux path: folders or jars, with commas or colons between", "PATH"},
    G_OPTION_ENTRY_NULL,
};

/* As in Hive's start script, an empty variable counts as not set. */
static const gchar *variable(const gchar *name)
{
    const gchar *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static gchar *in_hive_home(const gchar *folder)
{
    const gchar *home = variable("HIVE_HOME");
    return home ? g_build_filename(home, folder, NULL) : NULL;
}

static gchar *find_conf(void)
{
    const gchar *named = conf_option ? conf_option : variable("HIVE_CONF_DIR");
    return named ? g_strdup(named) : in_hive_home("conf");
}

static gchar *find_aux(const BallastSite *site)
{
    if (aux_option)
        return g_strdup(aux_option);
    g_autofree gchar *auxlib = in_hive_home("auxlib");
    const gchar *exported = variable("HIVE_AUX_JARS_PATH");
    const BallastProperty *property = site ? ballast_site_get(site, "hive.aux.jars.path") : NULL;
    g_autofree gchar *lib = in_hive_home("lib");
    return g_strjoin(",", auxlib ? auxlib : "", lib ? lib : "", exported ? exported : "",
                     property ? property->value : "", NULL);
}

static gboolean run(gchar **operands G_GNUC_UNUSED, gboolean json, GError **error)
{
    g_autofree gchar *conf = find_conf();
    if (!conf)
        return ballast_misuse(error,
                              "no conf folder: give --conf DIR, or set HIVE_CONF_DIR or HIVE_HOME");

    g_autoptr(BallastFindings) findings = ballast_findings_new();
    g_autoptr(BallastSite) site = ballast_site_read(conf, findings);
    g_autofree gchar *aux = find_aux(site);
    ballast_check_files(aux, findings);
    if (site) {
        ballast_check_hooks(site, findings);
        ballast_check_settings(site, findings);
    }
    if (g_file_test(conf, G_FILE_TEST_IS_DIR))
        ballast_check_logging(conf, findings);

    if (json)
        ballast_findings_print_json(findings);
    else
        ballast_findings_print(findings);
    return ballast_findings_count(findings, BALLAST_FAULT) == 0;
}

const BallastCommand ballast_check_command = {
    .name = "check",
    .summary = "Check Ballast's installation, and name the mend for each fault",
    .details = "The conf folder defaults to $HIVE_CONF_DIR, or else $HIVE_HOME/conf.\n"
               "The aux path defaults to $HIVE_HOME/auxlib and lib, $HIVE_AUX_JARS_PATH and\n"
               "hive.aux.jars.path together. Only faults make the exit status 1.",
    .options = options,
    .run = run,
};
