/* The two small languages in which a library's table states its rules. Both name the rule's operands. */
#ifndef ADJOIN_RULES_FORMULAS_H
#define ADJOIN_RULES_FORMULAS_H

#include "analysis/ruled.h"

/* Sets the rule's sources and needs from equations such as "c = alpha*a*b + beta*c; ...".
 *
 * An output depends on all that its equation names. The value of a factor is needed if another in its product
 * has a derivative; that of `!a` always is, and that of `~a` never. `a'` is the value on exit. */
void read_equations(CallRule *rule, const char *text);

/* Gives a new expression for the operand with this name. */
typedef Expr *NamedValue(const RuledCall *ruled, const char *name);
/* From "length, count, stride", each an integer expression of C. The stride's sign is dropped. */
Runs read_runs(const RuledCall *ruled, const char *text, NamedValue *value);

/* -1 if there is none. */
int operand_named(const CallRule *rule, const char *name);

#endif
