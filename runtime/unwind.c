/* Puts the thread's state back when an exception leaves a derivative.
 *
 * The derivative's frames have gone by then, and any log may lead into them. So nothing is restored or
 * delivered: it is all forgotten.
 */
#include "matrix.h"
#include "run.h"

static void rewind_stack(struct adjoin_region *region, const struct adjoin_region *former)
{
    if (former->top)
        adjoin_rewind(region, former->base, former->top);
    else
        adjoin_rewind_to(region, 0);
}

static void leave_brackets(int depth)
{
    while (adjoin_bracket() && adjoin_bracket_depth() >= depth) {
        adjoin_stop_keeping();
        adjoin_leave();
    }
}

void adjoin_unwind(const struct adjoin_region *scalars, const struct adjoin_region *arrays)
{
    adjoin_abandon_loops();
    adjoin_abandon_checkpoints();
    adjoin_abandon_plans();
    adjoin_abandon_files();
    /* A recording has brackets of its own. */
    while (adjoin_recording_depth() >= adjoin_depth) {
        leave_brackets(0);
        adjoin_abandon_recording();
    }
    leave_brackets(adjoin_depth);
    if (!adjoin_bracket()) {
        adjoin_forget_results();
        adjoin_forget_journal();
    }
    rewind_stack(&adjoin_thread.scalars, scalars);
    rewind_stack(&adjoin_thread.arrays, arrays);
}
