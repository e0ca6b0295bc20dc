/* A product of 512 factors, whose derivative would nest more brackets than Clang allows. */
#define FACTOR(k) (1 + 0.001 * x[(k) % 8])
#define FOUR(TERM, k) TERM(k) * TERM(k + 1) * TERM(k + 2) * TERM(k + 3)
#define EIGHT FOUR(FACTOR, 0) * FOUR(FACTOR, 4)
#define TIMES_EIGHT(term) term *term *term *term *term *term *term *term

void top(const double *x, double *y)
{
    y[0] = TIMES_EIGHT(TIMES_EIGHT(EIGHT));
    y[1] = y[2] = y[3] = x[0];
}
