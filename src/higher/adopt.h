/* Makes derivative code fit to be differentiated again, by turning its calls of the runtime into what the
 * analyses understand.
 *
 *   checkpoints and threads    folded away: no trip is ever due, and a loop is one part (serial.c)
 *   pushes and pops            stores and loads through blocks on shelves (shelves.c)
 *   the workspace              one bracket, the outer derivative's; a first touch is a test and a store
 *   adjoin_times and its kin   the operations that they stand for
 *   increments skipped at zero   made whenever they could have a slope (shortcuts.c)
 *
 * Any other call of the runtime is refused, if a head reaches it.
 */
#ifndef ADJOIN_HIGHER_ADOPT_H
#define ADJOIN_HIGHER_ADOPT_H

#include "ir/stmt.h"

/* With `is_for_reverse`, whatever is pushed lasts until the outer adjoint is done. True if the functions keep
 * state in the runtime, which a checkpoint could not put back. */
bool adopt_derivatives(const List *functions, bool is_for_reverse);

#endif
