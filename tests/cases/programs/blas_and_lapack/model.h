enum { LARGEST = 17, MARGIN = 5, ROOM = (LARGEST + MARGIN) * (LARGEST + MARGIN), LENGTH = 3 * ROOM + 2 };
enum { ROUTINES = 55, OPTIONS = 32 };
/* Which operands have derivatives. */
enum { EVERY_OPERAND, FIRST_OPERAND, SECOND_OPERAND, SINGLE_PRECISION, VARIANTS };

/* One call of the library. Each bit of `options` is one of its choices. */
void model(int variant, int routine, int options, int n, const double *x, double *y);
