/* Gotos of every direction, into and out of every construct. */
#include <stdio.h>

static int ladder(int fail)
{
    int done = 0;
    if (fail == 1)
        goto none;
    int first = 10;
    done += first;
    if (fail == 2)
        goto one;
    first = 20;
    done += first;
one:
    done += first / 10;
none:
    return done;
}

static int out_of_loops(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if (j > i)
                goto next_row;
            if (sum > 20)
                goto finished;
            sum += j;
        }
        sum += 100;
    next_row:;
    }
finished:
    return sum;
}

static int overlapping_loops(int n)
{
    int trace = 0;
first:
    trace = trace * 3 + 1;
second:
    trace = trace * 3 + 2;
    if (n-- % 3 == 1)
        goto first;
    trace %= 1000;
    if (n > 0)
        goto second;
    return trace;
}

static int irreducible(int n)
{
    int trace = 0;
    if (n % 2)
        goto odd;
even:
    trace += 2;
odd:
    trace *= 3;
    if (--n > 0)
        goto even;
    return trace;
}

static int into_constructs(int n)
{
    int trace = 0, i = 1;
    if (n == 0)
        goto deep;
    if (n == 1)
        goto other;
    for (i = 0; i < 3; i++) {
        trace += 1;
        if (n > 2) {
            trace += 10;
        deep:
            trace += 100;
            if (n == 4)
                goto other;
        } else {
            trace += 1000;
        other:
            trace += 10000;
        }
    }
    if (n++ == 3)
        goto deep;
    return trace;
}

/* A variable lives on when a jump goes back over its declaration, or leaves only a pointer to it in use. */
static int lifetimes(void)
{
    int round = 0, *pointer = NULL;
again:
    if (round)
        goto skip;
    int kept = 7, pointed = 5;
    pointer = &pointed;
skip:
    kept += *pointer;
    if (++round < 3)
        goto again;
    return kept;
}

static int with_variable_array(int n)
{
    int total = 0;
grow:
    n++;
    int cells[n];
    cells[n - 1] = n;
    if (n < 4)
        goto grow;
count:
    total += cells[n - 1];
    if (total < 10)
        goto count;
    return total;
}

int main(void)
{
    for (int n = 0; n < 6; n++)
        printf("%d %d %d %d %d %d\n", ladder(n), out_of_loops(n + 2), overlapping_loops(n), irreducible(n),
               into_constructs(n), with_variable_array(n));
    printf("%d\n", lifetimes());
    return 0;
}
