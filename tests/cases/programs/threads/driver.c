/* Gradients computed at once on several threads; the leak sanitizer sees that each gives its memory back. */
#include "expect.h"
#include "signatures.h"

#include <adjoin.h>
#include <pthread.h>

enum { THREADS = 4, CALLS = 20 };

static void *differentiate(void *start)
{
    for (int call = 0; call < CALLS; call++) {
        double x = *(double *)start + 0.01 * call, y, slope, xb = 0;
        decay_d(x, 1, 0.01, &y, &slope);
        decay_b(x, &xb, 0.01, &y, (double[]){1 / slope});
        EXPECT(fabs(xb - 1) < 1e-9);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    double starts[THREADS];
    for (int i = 0; i < THREADS; i++) {
        starts[i] = 0.3 + 0.2 * i;
        EXPECT(pthread_create(&threads[i], NULL, differentiate, &starts[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    EXPECT(adjoin_held() == 0);
    return 0;
}
