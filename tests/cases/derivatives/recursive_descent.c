/* A parser of mutually recursive routines evaluates a formula. */
#include <math.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct parser {
    const char *at;
    const double *variables;
};

static double sum(struct parser *p);

static double factor(struct parser *p)
{
    if (*p->at == '(') {
        p->at++;
        double v = sum(p);
        p->at++;
        return v;
    }
    if (*p->at == '-') {
        p->at++;
        return -factor(p);
    }
    if (isdigit((unsigned char)*p->at)) {
        char *end;
        double v = strtod(p->at, &end);
        p->at = end;
        return v;
    }
    if (strncmp(p->at, "sin", 3) == 0) {
        p->at += 3;
        return sin(factor(p));
    }
    return p->variables[*p->at++ - 'a'];
}

static double product(struct parser *p)
{
    double v = factor(p);
    while (*p->at && strchr("*/", *p->at))
        v = *p->at++ == '*' ? v * factor(p) : v / factor(p);
    return v;
}

static double sum(struct parser *p)
{
    double v = product(p);
    for (;;)
        if (*p->at == '+')
            p->at++, v += product(p);
        else if (*p->at == '-')
            p->at++, v -= product(p);
        else
            return v;
}

void top(const double *x, double *y)
{
    static const char *const formulas[] = {"a*b+2.5*c", "sin(d*(e-f))/g", "-(h+a)*(h-1.5)", "a/b/c*sinh"};
    for (int i = 0; i < 4; i++) {
        struct parser p = {formulas[i], x};
        y[i] = sum(&p);
    }
}
