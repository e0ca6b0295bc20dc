/* The sanitized build also sees whether a thread that ends leaves memory behind. */
#include "testing.h"

#include <pthread.h>

enum { THREADS = 6, DEPTH = 100000 };

typedef struct {
    long long name;
    int faults;
} Worker;

static pthread_barrier_t all_pushed;

static void *work(void *argument)
{
    Worker *worker = argument;
    worker->faults = adjoin_held() != 0;
    adjoin_enter();
    long long *name = adjoin_alloc(sizeof *name);
    *name = worker->name;
    for (int i = 0; i < DEPTH; i++)
        adjoin_push_integer(worker->name * i);
    pthread_barrier_wait(&all_pushed);
    for (int i = DEPTH - 1; i >= 0; i--)
        worker->faults += adjoin_pop_integer() != *name * i;
    adjoin_leave();
    if (worker->name % 2)
        adjoin_release();
    return NULL;
}

TEST(threads_share_nothing)
{
    pthread_t threads[THREADS];
    Worker workers[THREADS];
    pthread_barrier_init(&all_pushed, NULL, THREADS);
    adjoin_push_double(2.5);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.name = i + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(workers[i].faults, 0);
    }
    assert_true(adjoin_pop_double() == 2.5);
    pthread_barrier_destroy(&all_pushed);
}

static pthread_key_t late_key;

static void use_stack_late(void *result)
{
    adjoin_push_double(4.5);
    *(double *)result = adjoin_pop_double();
}

static void *end_with_data_pushed(void *result)
{
    adjoin_push_double(1);
    pthread_key_create(&late_key, use_stack_late);
    pthread_setspecific(late_key, result);
    return NULL;
}

TEST(a_later_destructor_may_use_the_stack)
{
    double result = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, end_with_data_pushed, &result), 0);
    pthread_join(thread, NULL);
    assert_true(result == 4.5);
}

static pthread_t straggler;
static pthread_barrier_t may_go_on;

static void *end_when_told(void *unused)
{
    adjoin_push_double(1);
    pthread_barrier_wait(&may_go_on);
    pthread_barrier_wait(&may_go_on);
    return unused;
}

/* The priority puts it after the runtime's own. OpenMP's spare threads may end this late. */
__attribute__((destructor(101))) static void end_straggler(void)
{
    pthread_barrier_wait(&may_go_on);
    pthread_join(straggler, NULL);
}

int main(void)
{
    pthread_barrier_init(&may_go_on, NULL, 2);
    pthread_create(&straggler, NULL, end_when_told, NULL);
    pthread_barrier_wait(&may_go_on);
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(threads_share_nothing),
        RUNTIME_TEST(a_later_destructor_may_use_the_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
