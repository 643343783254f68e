#include "allowance.h"

#include <math.h>

/*
 * The allowances for each ballast.min.bytes of input, which by default is about 2 s of work. A
 * partition takes the metastore half a millisecond, and a name a thirtieth of that. The smallest
 * sample takes a few milliseconds.
 */
#define PARTITIONS 64
#define NAMES 2048
#define SAMPLES 8

BallastAllowance ballast_allowance(const BallastRequest *request)
{
    gdouble least = (gdouble)request->settings.min_bytes;
    gdouble size = least == 0                          ? INFINITY
                   : ballast_request_is_small(request) ? 1
                                                       : request->input_bytes / least;
    return (BallastAllowance){PARTITIONS * size, NAMES * size, SAMPLES * size};
}
