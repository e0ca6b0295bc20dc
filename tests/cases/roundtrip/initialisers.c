/* Initialisers of static and local objects, and compound literals. */
/* also as C++ */
#include <stddef.h>
#include <stdio.h>
#include <wchar.h>

typedef struct {
    double x, y;
} Point;

struct shape {
    const int corners;
    char name[6];
    Point at[2];
    union {
        long whole;
        float part;
    };
    const char *note;
};

static double twice(double x)
{
    return 2 * x;
}

static const double third = 1.0 / 3;
static int table[8] = {[2] = 5, 6, [6] = -1};
static int *inner = &table[2] + 1;
static const Point *origin = &(Point){0.5, -0.5};
static double (*const functions[])(double) = {twice, NULL};
static struct shape square = {4, "square", {{1}, {.y = 2}}, {.part = 1.5f}, "a \"b\"\n?\?/\xe9"};
static const char *const words[] = {"one", "two"};
static size_t where = offsetof(struct shape, at[1].y);
int tentative;
int tentative;

static int count(void)
{
    static int seen = 10, *alias = &seen;
    return ++*alias;
}

static double length(Point p)
{
    return p.x + p.y;
}

int main(void)
{
    double x = twice(third);
    int i = 1;
    const double some[4] = {1, x};
    double all[] = {x, twice(x)};
    char text[] = "a\0b", exact[2] = "hi", braced[8] = {"\xff"};
    wchar_t wide[] = L"w\u00e9";
    struct shape local = {i + 2, "tri", {*origin, {x, 3}}, {.whole = 7}, words[i]};
    Point p = (Point){1, 2};
    p = (Point){p.y, p.x};
    const int *chosen = i ? (int[]){i, 8} : (int[]){0, 0};
    int scalar = {3};

    printf("%g %g %g %g %g\n", some[1], some[3], all[1], p.x, length((Point){.y = x}));
    printf("%zu %c %c %d %d %d\n", sizeof text, text[2], exact[1], braced[0], braced[7], (int)wide[1]);
    printf("%d %s %g %g %ld %s\n", local.corners, local.name, local.at[0].y, local.at[1].x, local.whole,
           local.note);
    printf("%.6s %g %g %s\n", square.name, square.at[1].y, square.part, square.note);
    count();
    printf("%d %d %g %zu %d %d %d\n", *inner, table[6], functions[0](1), where, count(), chosen[1],
           scalar + tentative);
    for (int trip = 0; trip < 2; trip++) {
        int fresh[3] = {trip};
        printf("%d %s\n", fresh[2]++, __func__);
    }
    return 0;
}
