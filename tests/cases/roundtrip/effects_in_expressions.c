/* Effects inside expressions keep C's order. */
#include <stdio.h>

static int calls;

static int next(void)
{
    return ++calls;
}

static int same(int value)
{
    return value;
}

struct node {
    struct node *link;
    int top, items[4];
};

static void increments(void)
{
    int a[6] = {0}, i = 0, n = 3, *p = a, *q = a + 3;
    a[i++] = 5;
    a[++i] = 7;
    while (n-- > 0)
        *q++ = *p++ + 1;
    i = same(i++);
    int j = i++ ? i : -1;
    int k = i++ && a[i];
    k += (i++, i);
    i = j ? i++ : 0;
    printf("%d %d %d %d %d %d %d\n", a[3], a[4], a[5], i, j, k, n);

    struct node stack = {0}, *s = &stack;
    s->items[s->top++] = 4;
    s->items[s->top++] = 9;
    s->items[--s->top] *= 2;
    printf("%d %d %d\n", s->top, s->items[0], s->items[1]);
}

static void assignments(void)
{
    int a[3] = {0, 8, 9}, x, y;
    unsigned char narrow;
    x = y = narrow = 300;
    double half = x = 2.5;
    y += a[a[0]] = y - 43;
    x *= 1.75;
    narrow -= 100;
    printf("%d %d %d %g %d\n", x, y, narrow, half, a[0]);

    struct node first, second = {&first, 0, {0}}, *at = &first;
    first.link = &first;
    struct node *stored = at->link->link = &second;
    printf("%d\n", stored == &second);
}

static void laziness(void)
{
    int none = calls > 100 && next();
    int both = next() && next() && !next();
    int either = next() < 0 || next() < 0 || next();
    int chosen = none ? next() : either ? 10 * next() : -next();
    none || next();
    both &&next();
    either ? (void)next() : (void)0;
    printf("%d %d %d %d %d\n", none, both, either, chosen, calls);
    if (either && next() > 0 && calls > 0 && next() < 0)
        puts("never");
    for (int i = 0; i < 5 && next() % 4 && calls > 0; i++) {
        if (i == 0)
            continue;
        printf("trip %d\n", i);
    }
    do {
        if (calls % 2)
            continue;
        printf("even %d\n", calls);
    } while (next() % 5);
}

int main(void)
{
    increments();
    assignments();
    laziness();
    volatile int seen = 3;
    (void)seen;
    printf("%d\n", seen++ + 1);
    return 0;
}
