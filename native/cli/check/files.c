/* Is there one jar, with a library of the same version beside it? */
#include "cli/check/checks.h"

#include "cli/check/auxpath.h"
#include "cli/check/version.h"

#include <glib/gstdio.h>

typedef struct {
    const gchar *name, *id, *unreadable_id, *invalid_id;
    gchar *(*read_version)(const BallastFile *file, GError **error);
} FileKind;

static const FileKind jar_kind = {"ballast.jar", "jar", "jar-unreadable", "jar-invalid",
                                  ballast_jar_version};
static const FileKind library_kind = {BALLAST_LIBRARY_NAME, "library", "library-unreadable",
                                      "library-invalid", ballast_library_version};

/* Root, who often runs this check, can read what HiveServer2's user cannot. */
static void check_mode(const gchar *path, BallastFindings *findings)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || status.st_mode & S_IROTH)
        return;
    ballast_findings_add(findings, BALLAST_WARNING, "file-mode",
                         "Not every user may read %s, so HiveServer2's user may be unable to.",
                         path);
    ballast_findings_mend(findings, "Run chmod a+r on it.");
}

/* Returns the file's version, or NULL after adding a fault. */
static gchar *check_file(const FileKind *kind, const gchar *path, BallastFindings *findings)
{
    g_autoptr(GError) error = NULL;
    g_autofree gchar *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, &error)) {
        ballast_findings_add(findings, BALLAST_FAULT, kind->unreadable_id, "%s.", error->message);
        ballast_findings_mend(findings, "Make it a copy of %s that HiveServer2's user can read.",
                              kind->name);
        return NULL;
    }
    gchar *version =
        kind->read_version(&(BallastFile){path, (const guint8 *)bytes, length}, &error);
    if (!version) {
        ballast_findings_add(findings, BALLAST_FAULT, kind->invalid_id, "%s %s.", path,
                             error->message);
        ballast_findings_mend(findings, "Copy %s again, from a release built for this machine.",
                              kind->name);
        return NULL;
    }
    ballast_findings_add(findings, BALLAST_OK, kind->id, "%s is version %s.", path, version);
    check_mode(path, findings);
    return version;
}

static gchar *check_library(const gchar *jar, const BallastAuxPath *aux, BallastFindings *findings)
{
    g_autofree gchar *folder = g_path_get_dirname(jar);
    g_autofree gchar *path = g_build_filename(folder, BALLAST_LIBRARY_NAME, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return check_file(&library_kind, path, findings);

    if (aux->libraries->len > 0) {
        ballast_findings_add(findings, BALLAST_FAULT, "library-apart", "%s is not beside %s.",
                             (gchar *)aux->libraries->pdata[0], jar);
        ballast_findings_mend(findings, "Move it into %s.", folder);
    } else {
        ballast_findings_add(findings, BALLAST_FAULT, "library-missing",
                             "There is no " BALLAST_LIBRARY_NAME " beside %s.", jar);
        ballast_findings_mend(findings, "Copy it from the jar's release into %s.", folder);
    }
    return NULL;
}

void ballast_check_files(const gchar *list, BallastFindings *findings)
{
    g_autoptr(BallastAuxPath) aux = ballast_aux_path_search(list);
    if (aux->jars->len == 0) {
        g_autofree gchar *searched = g_strjoinv(", ", (gchar **)aux->searched->pdata);
        ballast_findings_add(findings, BALLAST_FAULT, "jar-missing",
                             "There is no local ballast.jar on the aux path (%s).",
                             *searched ? searched : "which is empty");
        ballast_findings_mend(findings,
                              "Copy ballast.jar and " BALLAST_LIBRARY_NAME " into "
                              "$HIVE_HOME/auxlib. If hive-env.sh sets the path, give it as --aux.");
        return;
    }
    if (aux->jars->len > 1) {
        g_autofree gchar *jars = g_strjoinv(", ", (gchar **)aux->jars->pdata);
        ballast_findings_add(findings, BALLAST_FAULT, "jar-several",
                             "Hive could load any of these jars: %s.", jars);
        ballast_findings_mend(findings, "Remove all but one, and check again.");
        return;
    }

    const gchar *jar = aux->jars->pdata[0];
    g_autofree gchar *jar_version = check_file(&jar_kind, jar, findings);
    g_autofree gchar *library_version = check_library(jar, aux, findings);
    if (jar_version && library_version && !g_str_equal(jar_version, library_version)) {
        ballast_findings_add(findings, BALLAST_FAULT, "versions-differ",
                             "The jar is version %s, but the library is version %s.", jar_version,
                             library_version);
        ballast_findings_mend(findings, "Copy both files from one release.");
    }
}
