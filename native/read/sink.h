/* What the moves need to know of a file sink. All texts are borrowed from the request. */
#pragma once

#include "graph.h"

/* A table's property, or a setting. */
typedef struct {
    const gchar *name;
    const gchar *value; /* NULL where it is not sent */
} BallastSinkOption;

typedef struct {
    const gchar *mistyped;      /* NULL, or the types of a value that Hive takes for another */
    const gchar *no_batches;    /* NULL, or why its writer cannot be given whole batches */
    const gchar *no_statistics; /* NULL, or why the kernel cannot gather its column statistics */
    gboolean storage_handler;

    /* Its writer's classes. All are NULL in a saved request that does not say. */
    const gchar *input_format;
    const gchar *output_format;
    const gchar *serde;
} BallastSink;

BallastSink ballast_sink_read(const BallastOperator *sink);

gboolean ballast_sinks_write_alike(const BallastOperator *sink, const BallastOperator *other);

/* New arrays of BallastSinkOption: those of a sink's writer, and the session's for all formats. */
GArray *ballast_sink_properties(const BallastOperator *sink);
GArray *ballast_sink_settings(json_object *hive);
