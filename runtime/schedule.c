/* The binomial schedule, for memory that checkpoints and records share.
 *
 * With room for k(i) trips' records beside i checkpoints, and no trip run again more than r times, the most
 * trips that can be reversed are
 *
 *     reach(i, 0) = k(i),    reach(i, r) = reach(i, r - 1) + reach(i + 1, r).
 *
 * Where k is 1, those are Griewank's binomial coefficients, and the choice below is his optimal one. A larger
 * k only saves more.
 */
#include "checkpoint.h"

#include <math.h>

/* More are of no use to any run that can finish. */
#define MOST_CHECKPOINTS 65536.0

static double trips_that_fit(Costs costs, double checkpoints)
{
    return fmax(1,
                1 + floor((costs.room - checkpoints * costs.checkpoint - costs.largest_trip) / costs.trip));
}

/* The sum that the recurrence comes to, or any part of it that exceeds `enough`. */
static double reach(Costs costs, ptrdiff_t held, ptrdiff_t most, ptrdiff_t repeats, double enough)
{
    double sum = 0, weight = 1;
    for (ptrdiff_t i = 0; held + i <= most && weight > 0 && sum <= enough; i++) {
        sum += weight * trips_that_fit(costs, (double)(held + i));
        weight = weight * (double)(i + repeats) / (double)(i + 1);
    }
    return sum;
}

ptrdiff_t adjoin_first_stretch(ptrdiff_t trips, Costs costs)
{
    double all = (double)trips;
    /* Where not even one checkpoint seems to fit, the budget itself will tell. */
    ptrdiff_t most =
        (ptrdiff_t)fmax(1, fmin((costs.room - costs.largest_trip) / costs.checkpoint, MOST_CHECKPOINTS));
    ptrdiff_t repeats = 1;
    while (reach(costs, 0, most, repeats, all) < all)
        repeats++;
    return (ptrdiff_t)fmax(
        1, fmin(reach(costs, 0, most, repeats - 1, all), all - reach(costs, 1, most, repeats - 1, all)));
}
