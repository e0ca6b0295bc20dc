/* The extensions that numerical code picks up from macros and headers. */
#include <alloca.h>
#include <stdio.h>

#define LARGER(a, b)                                                                                         \
    __extension__({                                                                                          \
        __typeof__(a) left = (a), right = (b);                                                               \
        left > right ? left : right;                                                                         \
    })

inline int doubled(int n)
{
    return 2 * n;
}
extern inline int doubled(int n);

struct __attribute__((packed)) wire {
    char tag;
    int value;
};

struct partly_packed {
    char tag;
    int value __attribute__((packed));
    double weight;
    struct __attribute__((packed)) {
        char inner_tag;
        int inner_value;
    };
};

static int grade(int score)
{
    switch (score) {
    case 0 ... 4:
        return 1;
    case 5 ... 8:
    case 10:
        return 2;
    }
    return 0;
}

int main(void)
{
    int i = 3, cells[4] = {[0 ... 2] = 6};
    int larger = LARGER(i++, doubled(1));
    int fallback = i-- - 4 ?: 9;
    void *bytes = cells;
    bytes += sizeof(int);
    int *scratch = alloca(sizeof(int));
    __builtin_memcpy(scratch, bytes, sizeof(int));
    unsigned __int128 wide = (unsigned __int128)i << 100;
    if (__builtin_expect(i == 3, 1))
        printf("%d %d %d %td %d\n", larger, fallback, *scratch, bytes - (void *)cells, (int)(wide >> 99));
    printf("%d %d %d %zu %d\n", grade(i), grade(8), grade(9), sizeof(struct wire),
           __builtin_popcount(7U * i));
    struct partly_packed layout = {0};
    printf("%td %td %td\n", (char *)&layout.value - &layout.tag, (char *)&layout.weight - &layout.tag,
           (char *)&layout.inner_value - &layout.tag);
    return 0;
}
