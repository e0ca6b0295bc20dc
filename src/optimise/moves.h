/* Keeps a compiler from moving a loop's copy of an array past a store that it depends on.
 *
 *     for (i = 0; i < n; i++) {           for (i = 0; i < n; i++) {
 *         u_saved[i] = u[i];                  u_saved[i] = u[i] * one;
 *         v_saved[i] = v[i];      =>          v_saved[i] = v[i] * one;
 *         u[i] = u_new[i];                    u[i] = u_new[i];
 *         v[i] = v_new[i];                    v[i] = v_new[i];
 *     }                                   }
 *
 * GCC before 12.3 makes calls of memcpy and memset of such *moves*, and with three or more may put those in
 * the wrong order. It cannot see the value of `one`, and the loop is still vectorised.
 */
#ifndef ADJOIN_OPTIMISE_MOVES_H
#define ADJOIN_OPTIMISE_MOVES_H

#include "ir/ir.h"

/* Comes last, since it would hide the copies from other passes too. */
void keep_moves_in_order(Function *function);

#endif
