/* The library's one error domain. */
#pragma once

#include <glib.h>

#define BALLAST_ERROR (ballast_error_quark())

typedef enum {
    BALLAST_ERROR_INVALID,   /* a malformed request, setting or reply */
    BALLAST_ERROR_LIMIT,     /* input past a stated limit */
    BALLAST_ERROR_TIMEOUT,   /* the deadline passed */
    BALLAST_ERROR_NOT_FOUND, /* no such table, or no answer is to be had */
    BALLAST_ERROR_FAILED,    /* the metastore, the connection or the host failed */
} BallastError;

GQuark ballast_error_quark(void);
