#include "advise.h"

void ballast_advise_add(BallastDecision *decision G_GNUC_UNUSED, json_object *reply G_GNUC_UNUSED)
{
}
