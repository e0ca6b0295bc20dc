/* Drives the runtime as generated code does, with a trip that squares a number modulo a prime. */
#include "testing.h"

enum { PRIME = 1000003, MOST_TRIPS = 5000, STATE = 32 };

typedef struct {
    long long state[STATE];
    long long history[MOST_TRIPS];
    size_t record; /* bytes for each trip */
} Model;

static void run_trip(Model *model)
{
    *(long long *)adjoin_push_array(model->record, 1) = model->state[0];
    adjoin_guard(model->state, ADJOIN_IS_SAVED, sizeof model->state);
    model->state[0] = (model->state[0] * model->state[0] + 1) % PRIME;
}

static int goes_on(void *steps)
{
    if (!adjoin_is_due(steps))
        return 1;
    adjoin_carry();
    return adjoin_plan(steps);
}

/* Checks that each trip's record comes back, last first. Returns how many trips ran again. */
static size_t reverse(int trips, int is_counted, int checkpoints, size_t record)
{
    static Model model;
    model = (Model){.state = {2}, .record = record};
    adjoin_enter();
    void *steps = adjoin_steps("here:1", ADJOIN_AS_NEEDED, is_counted ? trips : -1, checkpoints);
    for (int trip = 0; trip < trips; trip++) {
        goes_on(steps);
        model.history[trip] = model.state[0];
        run_trip(&model);
    }
    adjoin_steps_end(steps);
    adjoin_turn();
    steps = adjoin_steps_back();
    for (int trip = trips - 1; trip >= 0; trip--) {
        if (adjoin_rolls_back(steps))
            while (goes_on(steps))
                run_trip(&model);
        assert_int_equal(*(long long *)adjoin_pop_array(record, 1), model.history[trip]);
    }
    adjoin_steps_done(steps);
    adjoin_deliver();
    adjoin_leave();
    return adjoin_recomputed();
}

/* Griewank's least number of further runs: r * trips - C(checkpoints + r, r - 1). */
static size_t binomial_optimum(size_t trips, size_t checkpoints)
{
    size_t repeats = 0, reach = 1;
    while (reach < trips) {
        repeats++;
        reach = reach * (checkpoints + repeats) / repeats;
    }
    return repeats * trips - reach * repeats / (checkpoints + 1);
}

TEST(a_number_of_checkpoints_gives_the_optimal_count)
{
    for (int checkpoints = 1; checkpoints <= 9; checkpoints++)
        for (int trips = 2; trips <= 120; trips++)
            assert_int_equal(reverse(trips, 1, checkpoints, 8),
                             binomial_optimum((size_t)trips, (size_t)checkpoints));
}

TEST(a_budget_is_kept_and_nothing_runs_again_while_all_fits)
{
    enum { BUDGET = 1 << 18, RECORD = 1 << 10 };
    adjoin_set_memory(BUDGET);
    for (int is_counted = 0; is_counted < 2; is_counted++)
        for (int trips = 0; trips < MOST_TRIPS; trips += trips / 4 + 1) {
            size_t again = reverse(trips, is_counted, 0, RECORD);
            assert_in_range(adjoin_peak(), 0, BUDGET);
            if (trips * RECORD < BUDGET / 4 * 3)
                assert_int_equal(again, 0);
            else
                assert_in_range(again, trips * RECORD > BUDGET, (is_counted ? 1 : 2) * trips);
        }
    adjoin_set_memory(0);
}

TEST(a_loop_of_unknown_length_keeps_to_a_few_checkpoints)
{
    for (int checkpoints = 1; checkpoints <= 6; checkpoints++)
        for (int trips = 1; trips < 200; trips += 7)
            assert_in_range(reverse(trips, 0, checkpoints, 8), 1, (size_t)(trips * trips));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(a_number_of_checkpoints_gives_the_optimal_count),
        RUNTIME_TEST(a_budget_is_kept_and_nothing_runs_again_while_all_fits),
        RUNTIME_TEST(a_loop_of_unknown_length_keeps_to_a_few_checkpoints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
