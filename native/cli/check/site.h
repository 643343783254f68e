/* HiveServer2's settings: hive-site.xml, then hiveserver2-site.xml, merged as Hadoop does. */
#pragma once

#include "cli/check/findings.h"

typedef struct {
    gchar *value; /* trimmed, with each ${name} that the files define filled in */
    gchar *place; /* path:line of the definition that wins */
    gboolean final;
} BallastProperty;

typedef struct {
    GTree *properties; /* name to BallastProperty */
} BallastSite;

/* NULL, after adding a fault, if neither file is there or one cannot be read. */
BallastSite *ballast_site_read(const gchar *conf, BallastFindings *findings);

void ballast_site_free(BallastSite *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSite, ballast_site_free)

/* NULL if it is not set. */
const BallastProperty *ballast_site_get(const BallastSite *self, const gchar *name);
