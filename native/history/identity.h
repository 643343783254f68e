/* What makes two runs the same statement, and what may differ between them. */
#pragma once

#include "read/reading.h"

/*
 * A new text of 24 hexadecimal digits: a hash of the statement, its session's database and its
 * user. Literals, dates in names, spacing, comments, letter case and EXPLAIN do not change it.
 */
gchar *ballast_identity_fingerprint(const BallastSyntax *syntax, const gchar *user);

/* New digests of the session's settings: Hive's that the library reads, and Ballast's own. */
gchar *ballast_identity_setup(const BallastReading *reading);
gchar *ballast_identity_options(const BallastReading *reading);

/* The latest date in the statement, or else among the partitions that it reads; or 0. */
gint ballast_identity_date(const BallastReading *reading);

/* The bytes on disk of all that the statement reads. */
gdouble ballast_identity_bytes(const BallastReading *reading);
