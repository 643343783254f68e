/* A real shared library with Ballast's version mark. Loading it ends the process, so a check that
 * loaded it would fail every test. */
#include <stdlib.h>

const char stand_in_mark[] = "libballast version 1.2.3";

__attribute__((constructor)) static void refuse_to_load(void)
{
    abort();
}
