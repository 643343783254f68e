/* The causes: the log's one word for why a decision went as it did. docs/log.md explains each. */
#pragma once

#include <glib.h>

// clang-format off
#define BALLAST_CAUSES(CAUSE) \
    CAUSE(LANED, "laned") \
    CAUSE(SAME_FILES, "same-files") \
    CAUSE(BALANCED, "balanced") \
    CAUSE(UNEVEN, "uneven") \
    CAUSE(RESHAPED, "reshaped") \
    CAUSE(SPLIT, "split") \
    CAUSE(COMMENT, "comment") \
    CAUSE(SMALL, "small") \
    CAUSE(EVEN, "even") \
    CAUSE(GAIN, "gain") \
    CAUSE(SLOTS, "slots") \
    CAUSE(HOT_CELL, "hot-cell") \
    CAUSE(SHUFFLE_COST, "shuffle-cost") \
    CAUSE(SHAPE, "shape") \
    CAUSE(LIMIT, "limit") \
    CAUSE(OFF, "off") \
    CAUSE(GUARD, "guard") \
    CAUSE(EXCLUDED, "excluded") \
    CAUSE(NO_EVIDENCE, "no-evidence") \
    CAUSE(RUNAWAY, "runaway") \
    CAUSE(ERROR, "error")
// clang-format on

#define BALLAST_NUMBER_CAUSE(constant, name) BALLAST_CAUSE_##constant,
typedef enum { BALLAST_CAUSE_NONE, BALLAST_CAUSES(BALLAST_NUMBER_CAUSE) } BallastCause;
