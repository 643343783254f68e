#include "split.h"

void ballast_split_add(BallastDecision *decision G_GNUC_UNUSED, json_object *reply G_GNUC_UNUSED)
{
}
