/* The kinds that subscripts, braces and members give, and that assignments through them leave. The operands
 * of each link have their kinds. */
#ifndef ADJOIN_DYNAMIC_KINDS_LINKS_H
#define ADJOIN_DYNAMIC_KINDS_LINKS_H

#include "dynamic/kinds/kind.h"

/* A *spread* is `c{:}` where the number of cells is not known. */
bool is_spread(const Expr *expr);
bool any_spread(const List *exprs);

/* How many elements the link selects: for braces and members, how many values it gives. */
Amount link_count(const Kind *base, const Expr *link);
/* Of its value, or of any one of them. */
const Kind *kind_linked(const Kind *base, const Expr *link);
/* These answer false when unsure. The first says that each subscript is one number. */
bool link_is_scalar(const Expr *link);
bool link_is_distinct(const Expr *link);
bool link_exists(const Kind *base, const Expr *link);

/* Of the root, once `value` has been assigned to the chain of `links`. `base` is NULL if it has no value. */
const Kind *kind_stored(const Kind *base, const List *links, const Kind *value);

#endif
