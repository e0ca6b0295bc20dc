/* Linkable variables that start out pointing to private functions.
 *
 * The output shares such a table with the original, so it meets the addresses of functions that it can't
 * name. It reads them from the table when the program starts, and takes each as equal to its own copy's.
 */
#ifndef ADJOIN_LOWER_TABLES_H
#define ADJOIN_LOWER_TABLES_H

#include "ir/stmt.h"
#include "ir/unit.h"

typedef struct Tables Tables;

/* Whether a global can be changed from any file, and leads to nothing private that has state. */
bool is_shared_table(const Var *global);

Tables *tables_new(void);
void tables_add(const Tables *tables, Var *table);
/* Widens a comparison with a copied function, if `*slot` is one, to take in the original too. */
void compare_with_original(const Tables *tables, Unit *unit, Expr **slot);

#endif
