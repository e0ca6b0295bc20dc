/* Lets finished derivative code be differentiated again in the same run, with no text in between.
 *
 * For that while it passes for source: its routines have no origins, its shadows are ordinary variables, and
 * those of globals belong to the program.
 */
#ifndef ADJOIN_HIGHER_COMPOSE_H
#define ADJOIN_HIGHER_COMPOSE_H

#include "diff/shadows.h"

typedef struct Disguise Disguise;

/* `functions` are all the generated ones that are to be differentiated. */
Disguise *pass_for_source(Program *program, const List *functions, Shadows *shadows, bool is_for_reverse);
/* Leaves those functions, and the ones that were `made` from them, as derivatives of the user's. */
void drop_disguise(const Disguise *disguise, const List *made);

#endif
