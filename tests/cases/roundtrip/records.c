/* Structures and unions: by value, with bit-fields, and with layouts that the source dictates. */
/* also as C++ */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct list List;
struct list {
    List *next;
    struct {
        double weight;
    };
    int count;
    double items[];
};

struct flags {
    unsigned low : 3, : 2, high : 5;
    int : 0;
    int sign : 2;
    _Bool set : 1;
};

typedef struct {
    int cells[2];
} Pair;

#pragma pack(push, 2)
struct tight {
    char tag;
    double value;
};
#pragma pack(pop)

struct loose {
    char tag;
    _Alignas(32) int value;
};

_Static_assert(sizeof(struct tight) == 10, "packed");

static Pair swapped(Pair pair)
{
    return (Pair){{pair.cells[1], pair.cells[0]}};
}

int main(void)
{
    List *list = malloc(sizeof *list + 2 * sizeof(double));
    list->next = list;
    list->weight = list->items[1] = 2.5;
    printf("%g %g\n", list->next->weight, list->next->items[1]);
    free(list);

    struct flags flags = {7, 9, -1, 1};
    int wrapped = ++flags.low;
    int stored = flags.high = 33;
    flags.sign -= 1;
    flags.low /= -1;
    printf("%d %d %d %d %zu\n", wrapped, stored, flags.sign, flags.set, sizeof flags);
    printf("%d %d\n", flags.low - flags.high < 0, (unsigned)flags.low - (unsigned)flags.high > 5);

    Pair a = {{1, 2}}, b, c;
    c = b = swapped(a);
    a = wrapped ? a : swapped(swapped(c));
    printf("%d %d %d\n", a.cells[0], swapped(b).cells[0], (stored ? b : a).cells[1]);

    div_t parts = div(17, 5);
    struct tight tight = {1, 2};
    struct loose loose = {3, 4};
    printf("%d %td %td\n", parts.rem, (char *)&tight.value - &tight.tag, (char *)&loose.value - &loose.tag);
    return 0;
}
