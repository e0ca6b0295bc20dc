/* Conversions and pointer arithmetic at their edges. */
/* also as C++ */
#include <stdio.h>

static int negated(int n)
{
    return -n;
}

static int (*pick(void))(int)
{
    return &negated;
}

int main(void)
{
    int a[3][2] = {{1, 2}, {3, 4}, {5, 6}}, (*row)[2] = a + 2, *end = &a[2][2];
    unsigned back = 2;
    unsigned char byte = 200;
    signed char small = -128;
    short shifted = 1;
    _Bool flag = 0.25;
    long wide = -1;
    printf("%d %d %d %d\n", *(end - back), (*(row - back))[1], 1 [a][0], (int)(end - *a));
    end -= back;
    shifted <<= 14L;
    byte += byte;
    small--;
    flag--;
    flag--;
    printf("%d %d %d %d %d\n", *end, shifted, byte, small, flag);
    printf("%d %d %u %lld\n", -1 < back, wide < back, -back, (long long)wide);
    printf("%d %d %g %u\n", 7 / -2, -7 % 2, 1 / 2 + 1.0f / 3, 1u - 2);
    printf("%d %d %c %zu\n", pick()(3), (**pick())(4), "abc"[back], sizeof "abc");
    const int *fixed = end;
    *(int *)fixed = 8;
    printf("%d %d\n", a[2][0], fixed != 0 && !(void *)0);
    return 0;
}
