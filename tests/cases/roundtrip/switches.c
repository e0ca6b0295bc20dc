/* Switches with and without fall-through. */
#include <stdio.h>

enum shape { ROUND, SQUARE = 4, STAR };

static int plain(enum shape shape, int size)
{
    switch (shape) {
    default:
        return -1;
    case ROUND: {
        int twice = 2 * size;
        size = twice;
        break;
    }
    case SQUARE:
    case STAR:
        shape = ROUND;
        if (size > 4)
            break;
        size++;
    }
    return size + (int)shape;
}

static int falling(int n)
{
    int trace = 0;
    switch (n++ - 1) {
        int shared;
    case -1:
        trace += 1;
        /* fall through */
    case 1:
        shared = 10;
        trace += shared;
        /* fall through */
    default:
        trace += 100;
        break;
    case 3:
        shared = 1000;
        trace += shared;
    }
    return trace + n;
}

static int in_loop(int n)
{
    int trace = 0;
    for (int i = 0; i < n; i++) {
        switch ((char)('a' + i)) {
        case 'a':
            continue;
        case 'b':
            switch (n) {
            case 2:
                trace += 5;
                break;
            }
            break;
        }
        trace++;
    }
    switch (n) {
    }
    return trace;
}

static int duff(int count)
{
    int sum = 0, rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0:
        do {
            sum += 1;
            /* fall through */
        case 3:
            sum += 10;
            /* fall through */
        case 2:
            sum += 100;
            /* fall through */
        case 1:
            sum += 1000;
        } while (--rounds > 0);
    }
    return sum;
}

int main(void)
{
    for (int n = 0; n < 7; n++)
        printf("%d %d %d %d\n", plain((enum shape)n, n), falling(n), in_loop(n), duff(n + 1));
    return 0;
}
