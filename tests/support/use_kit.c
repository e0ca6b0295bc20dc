/* Calls the kit as a hand-written adjoint would. */
#include "adBinomial.h"
#include "adContext.h"
#include "adFixedPoint.h"
#include "adOMP.h"
#include "adStack.h"
#include "admm.h"
#include "expect.h"

static void check_stack(void)
{
    static double many[100000];
    double number = 0;
    int branch = 0;
    many[99999] = 4;
    pushReal8(1.5);
    pushControl3b(5);
    pushReal8Array(many, 100000);
    pushBit(1);
    many[99999] = 0;
    adStack_startRepeat();
    for (int sweep = 0; sweep < 3; sweep++) {
        EXPECT(popBit() == 1);
        popReal8Array(many, 100000);
        EXPECT(many[99999] == 4);
        pushInteger8(-1);
        adStack_startRepeat();
        for (int inner = 0; inner < 2; inner++) {
            long whole = 0;
            popInteger8(&whole);
            popControl3b(&branch);
            popReal8(&number);
            EXPECT(whole == -1 && branch == 5 && number == 1.5);
            pushReal8Array(many, 10);
            adStack_resetRepeat();
        }
        adStack_endRepeat();
        adStack_resetRepeat();
    }
    adStack_endRepeat();
    EXPECT(adStack_getCurrentStackSize() == 800010);
}

/* The fewest advances, from Griewank's recurrence. */
static int fewest(int steps, int snapshots)
{
    static int known[40][6];
    if (steps == 1 || snapshots == 1)
        return steps * (steps - 1) / 2;
    for (int first = known[steps][snapshots] ? steps : 1; first < steps; first++) {
        int cost = first + fewest(first, snapshots) + fewest(steps - first, snapshots - 1);
        if (first == 1 || cost < known[steps][snapshots])
            known[steps][snapshots] = cost;
    }
    return known[steps][snapshots];
}

/* The state is the number of the next step. Returns how many advances were made. */
static int reverse(int announced, int steps, int snapshots)
{
    int saved[6] = {0}, count = 0, state = 3, next_turn = steps + 2, advances = 0, action = 0, step = 0;
    adBinomial_init(announced, snapshots, 3);
    while (adBinomial_next(&action, &step)) {
        if (action == ADBINOMIAL_LOOK || action == ADBINOMIAL_POP) {
            EXPECT(count > 0);
            state = count > 0 ? saved[count - 1] : -1;
            count -= action == ADBINOMIAL_POP;
        }
        EXPECT(step == state);
        if (action == ADBINOMIAL_PUSH) {
            EXPECT(count < snapshots);
            saved[count++] = state;
        } else if (action == ADBINOMIAL_ADVANCE && step == steps + 2) {
            adBinomial_resize();
        } else if (action == ADBINOMIAL_ADVANCE) {
            state++, advances++;
        } else if (action >= ADBINOMIAL_FIRST_TURN) {
            EXPECT(step == next_turn-- && (action == ADBINOMIAL_FIRST_TURN) == (step == steps + 2));
            state = -1;
        }
    }
    EXPECT(next_turn == 2 && count == 0);
    return advances;
}

static void check_schedules(void)
{
    for (int snapshots = 1; snapshots < 6; snapshots++)
        for (int steps = 1; steps < 40; steps++) {
            EXPECT(reverse(steps, steps, snapshots) == fewest(steps, snapshots));
            reverse(45, steps, snapshots);
        }
    int visits[11] = {0};
#pragma omp parallel num_threads(3)
    {
        int from = 0, to = 0, runs = 0;
        getStaticSchedule(10, 1, -3, &from, &to);
        initDynamicSchedule();
        for (int i = from; i >= to; i -= 3)
            recordDynamicSchedule(i, -3);
        recordDynamicSchedule(0, -3);
        finalizeDynamicSchedule();
        popInteger4(&runs);
        popInteger4(&to), popInteger4(&from);
        EXPECT(runs == 2 && from == 0 && to == 0);
        popInteger4(&to), popInteger4(&from);
        for (int i = to; i <= from; i += 3)
            visits[i]++;
    }
    for (int i = 0; i < 11; i++)
        EXPECT(visits[i] == (i % 3 == 1));
}

int main(void)
{
    check_stack();
    check_schedules();

    int trips = 0;
    for (double change = -1; adFixedPoint_notReduced(change, 0.1F); trips++) {
        EXPECT(adFixedPoint_notReduced(-1, 0.5F) && !adFixedPoint_notReduced(0, 0.5F));
        change = change < 0 ? 64 : change / 2;
    }
    EXPECT(trips == 5 && adFixedPoint_tooLarge(-1, 1) && !adFixedPoint_tooLarge(0.5, 1));

    double old[4], moved[4];
    void *pointer = &old[2];
    ADMM_register(moved, old, sizeof moved, 4);
    ADMM_rebase(&pointer);
    ADMM_unregister(moved, &trips);
    EXPECT(pointer == &moved[2] && trips == 4);

    double y[2] = {0}, yb[2];
    adContextAdj_init(0.87);
    adContextAdj_initReal8Array("y", y, yb, 2);
    EXPECT_NEAR(yb[0], 1.87);
    EXPECT_NEAR(yb[1], 1.74);
    adContextAdj_startConclude();
    adContextAdj_concludeReal8("x", 0, 0);
    adContextAdj_concludeReal8("z", 0, 3);
    adContextAdj_conclude();
}
