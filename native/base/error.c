#include "base/error.h"

GQuark ballast_error_quark(void)
{
    return g_quark_from_static_string("ballast-error");
}
