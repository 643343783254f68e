/* What was predicted for an insert, beside what then happened. */
#pragma once

#include <glib.h>

/* The figures that are compared, each with its name in the log's `predicted` and `actual`. */
#define BALLAST_FIGURE_LIST(FIGURE)                                                                \
    FIGURE(ROWS, "rows")                                                                           \
    FIGURE(BUSIEST_ROWS, "busiest_rows")                                                           \
    FIGURE(LANE_ROWS, "lane_rows")                                                                 \
    FIGURE(PARTITIONS, "partitions")                                                               \
    FIGURE(FILES, "files")                                                                         \
    FIGURE(SECONDS, "seconds")

#define BALLAST_FIGURE_CONSTANT(constant, name) BALLAST_FIGURE_##constant,
typedef enum { BALLAST_FIGURE_LIST(BALLAST_FIGURE_CONSTANT) BALLAST_FIGURES } BallastResultFigure;

/* A figure that is not known is NAN. */
typedef struct {
    gdouble predicted[BALLAST_FIGURES];
    gdouble actual[BALLAST_FIGURES];
    gboolean rows_guessed;   /* the log marks the predicted rows as a guess */
    gboolean shares_guessed; /* the same, for the rows' division among partitions */
} BallastResult;
