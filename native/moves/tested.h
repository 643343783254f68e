/*
 * The formats, properties and settings that each move has been tested with. If an insert has any
 * other, the move is left out. tests/formats.json has the test cases, and the lists here hold
 * nothing that those do not run.
 *
 * In the lists, words have single spaces between them, and a name that ends in * is a prefix.
 */
#pragma once

#include "model/moves.h"
#include "read/reading.h"

/* What a move does with the writers of a table's files. */
typedef enum {
    BALLAST_USE_AS_HIVE, /* only what Hive's own plans do with them */
    BALLAST_USE_SEVERAL, /* it holds several open in a feeder, and must know what each one takes */
    BALLAST_USE_INSIDES, /* it fills their buffers itself, not through Hive's rows */
} BallastUse;

typedef guint BallastUses; /* a bit for each */
#define ballast_uses_have(uses, use) (((uses) >> (use)&1) != 0)

typedef struct {
    const gchar *name;
    const gchar *input;
    const gchar *output;
    const gchar *serdes;
    const gchar *settings; /* the session's settings that this format's writer may read */
    BallastUses uses;
} BallastFormat;

/*
 * An option is a table's property, a SerDe's property or a setting. Hive copies both kinds of
 * property into the job's settings, so a writer cannot tell them apart.
 */
typedef struct {
    const gchar *formats; /* the formats that read it and were tested with it; or NULL */
    const gchar *names;
    const gchar *values; /* NULL for any. Letter case does not matter */
    BallastUses uses;
} BallastOption;

/* Each list ends with an empty entry. */
extern const BallastFormat ballast_tested_formats[];
extern const BallastOption ballast_tested_options[];

/* Whether `names` has the name, or a prefix of it. */
gboolean ballast_names_cover(const gchar *names, const gchar *name);

/* A new vector of the names of the Hive settings that tested.c reads. It may have duplicates. */
GStrv ballast_tested_list_settings(void);

/* NULL, or what the move has not been tested with, in one of the file sinks. */
const gchar *ballast_tested_hinder(const BallastReading *reading, const GPtrArray *sinks,
                                   BallastMoveId move, BallastUse use);
