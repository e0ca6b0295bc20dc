/* Makes ordinary functions of the header's inline ones, so that adjoin reads even those that only generated
 * code calls. */
#include <stddef.h>
#include <stdint.h>

#define static
#define inline
#include "../adjoin.h"

#undef adjoin_add
void adjoin_add(double *sum, double amount)
{
    *(double *)adjoin_share(sum, sizeof *sum) += amount;
}
