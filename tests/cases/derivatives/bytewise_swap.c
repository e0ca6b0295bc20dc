/* Reals are moved a byte at a time, which loses nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void swap(void *a, void *b, size_t size)
{
    unsigned char *p = a, *q = b;
    while (size--) {
        unsigned char t = *p;
        *p++ = *q;
        *q++ = t;
    }
}

static void copy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

static void exchange(void *a, void *b, size_t size)
{
    char *p = a, *q = b;
    do {
        char t = *q;
        *q++ = *p;
        *p++ = t;
    } while (--size);
}

static void shift(void *to, const void *from, size_t size)
{
    char *p = to;
    const char *q = from;
    while (size-- > 0)
        p[size] = q[size];
}

static void trade(void *a, void *b)
{
    char t[sizeof(double)];
    memcpy(t, a, sizeof t);
    memcpy(a, b, sizeof t);
    memcpy(b, t, sizeof t);
}

void top(const double *x, double *y)
{
    double w[8];
    copy(w, x, sizeof w);
    for (int i = 0; i < 4; i++) {
        w[i] *= w[i + 1];
        swap(w + i, w + 7 - i, sizeof *w);
        y[i] = w[i] * sin(w[7 - i]);
    }

    struct {
        int k;
        double v;
    } r[2] = {{1, w[0]}, {2, w[5]}};

    exchange(r, r + 1, sizeof *r);
    shift(w + 1, w, 3 * sizeof *w);
    trade(y, w + 2);
    y[1] *= r[0].v * r[0].k + w[2] * w[3];
}
