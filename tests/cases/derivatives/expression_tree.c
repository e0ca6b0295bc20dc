/* A tagged union that holds reals, pointers and a function pointer. */
/* also as a matrix */
#include <math.h>
#include <stdlib.h>

typedef struct term {
    enum { NUMBER, INPUT, SUM, APPLY } tag;

    union {
        double number;
        const double *input;

        struct {
            struct term *a, *b;
        } sum;

        struct {
            double (*f)(double);
            struct term *of;
        } apply;
    };
} term;

static term *make(term t)
{
    term *p = malloc(sizeof *p);
    *p = t;
    return p;
}

static double square(double v)
{
    return v * v;
}

static double evaluate(const term *t)
{
    switch (t->tag) {
    case NUMBER:
        return t->number;
    case INPUT:
        return *t->input;
    case SUM:
        return evaluate(t->sum.a) + 2 * evaluate(t->sum.b);
    default:
        return t->apply.f(evaluate(t->apply.of));
    }
}

static void destroy(term *t)
{
    if (t->tag == SUM) {
        destroy(t->sum.a);
        destroy(t->sum.b);
    } else if (t->tag == APPLY)
        destroy(t->apply.of);
    free(t);
}

void top(const double *x, double *y)
{
    for (int i = 0; i < 4; i++) {
        term *a = make((term){NUMBER, .number = x[i] * x[7]}), *b = make((term){INPUT, .input = x + i + 3});
        term *t = make((term){APPLY, .apply = {i % 2 ? sin : square, make((term){SUM, .sum = {a, b}})}});
        y[i] = evaluate(t);
        destroy(t->apply.of);
        t->tag = NUMBER;
        t->number = y[i] * x[0];
        y[i] += evaluate(t);
        destroy(t);
    }
}
