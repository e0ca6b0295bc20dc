/* Defines digamma for the type REAL, whose functions are spelt by NAMED. From START up,
 *
 *     psi(x) = log(x) - 1 / (2 x) - P(1 / x^2),    P(u) = sum of B(2n) u^n / (2n)
 *
 * with Bernoulli numbers B. Below it, psi(x) = psi(x + 1) - 1 / x leads there, and a reflection serves
 * negative x. The error is a few roundings, relative to the result for x > 0 and to the reflection's terms
 * for x < 0.
 */

/* Sets `*slope` to (P(u) - P(v)) / (u - v), without cancellation, and returns P(u). */
static REAL NAMED(series)(REAL u, REAL v, REAL *slope)
{
    static const REAL coefficients[] = {
        (REAL)-3617 / 8160, (REAL)1 / 12,   (REAL)-691 / 32760,
        (REAL)1 / 132,      (REAL)-1 / 240, (REAL)1 / 252,
        (REAL)-1 / 120,     (REAL)1 / 12,   0,
    };
    REAL value = 0;
    *slope = 0;
    for (size_t i = 0; i < sizeof coefficients / sizeof *coefficients; i++) {
        *slope = *slope * v + value;
        value = value * u + coefficients[i];
    }
    return value;
}

/* Takes psi(root), which is 0, from psi(x) term by term. Every difference has the factor x - root and the
 * same sign, so no digits are lost near the root. */
static REAL NAMED(digamma_below_start)(REAL x)
{
    static const REAL root_parts[] = {0x1.762d86356be3fp+0, 0x1.b86a722197829p-54, 0x1.e0d62a6be90c7p-109};
    REAL root = root_parts[0] + root_parts[1];
    REAL distance = x - root_parts[0] - root_parts[1] - root_parts[2];
    REAL a = x + START, b = root + START;
    REAL u = 1 / (a * a), v = 1 / (b * b), slope;
    NAMED(series)(u, v, &slope);
    REAL sum = 1 / (2 * a * b) + slope * (a + b) * u * v;
    for (int k = START - 1; k > 0; k--)
        sum += 1 / ((x + k) * (root + k));
    return NAMED(log1p)(distance / b) + distance * sum + distance / root / x;
}

/* pi cot(pi x), from an exactly reduced argument. */
static REAL NAMED(reflection)(REAL x)
{
    const REAL pi = 4 * NAMED(atan)(1);
    REAL rest = x - NAMED(round)(x);
    if (rest == 0)
        return NAN;
    if (4 * NAMED(fabs)(rest) < 1)
        return pi / NAMED(tan)(pi * rest);
    return pi * NAMED(tan)(pi * (NAMED(copysign)(0.5, rest) - rest));
}

static REAL NAMED(digamma_of_positive)(REAL x)
{
    if (x < START)
        return NAMED(digamma_below_start)(x);
    REAL inverse = 1 / x, slope;
    return NAMED(log)(x) - (inverse / 2 + NAMED(series)(inverse * inverse, 0, &slope));
}

REAL NAMED(adjoin_digamma)(REAL x)
{
    if (x == 0)
        return -1 / x;
    if (x < 0)
        return NAMED(digamma_of_positive)(1 - x) - NAMED(reflection)(x);
    return NAMED(digamma_of_positive)(x);
}

#undef REAL
#undef NAMED
#undef START
