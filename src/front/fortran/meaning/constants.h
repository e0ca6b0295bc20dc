/* The values of constant expressions.
 *
 * A value is a Node: a literal; a NODE_STRUCTURE of values; or a NODE_ARRAY whose `items` are its elements in
 * order, and whose `d`, if its rank is above 1, has its extents as `items`. Values are shared, and never
 * changed. Every function that gives a value gives NULL if there is none, or if it cannot be represented.
 */
#ifndef ADJOIN_FRONT_FORTRAN_MEANING_CONSTANTS_H
#define ADJOIN_FRONT_FORTRAN_MEANING_CONSTANTS_H

#include "front/fortran/meaning/resolver.h"

#include <complex.h>

/* A larger constant array stays an expression. */
enum { MOST_FOLDED_ELEMENTS = 1 << 20 };

/* ---- values.c ---- */

Node *integer_value(const DataType *type, long long integer);
Node *logical_value(const DataType *type, bool truth);
Node *real_value(const DataType *type, long double real);
Node *complex_value(const Scope *scope, const DataType *type, long double real, long double imaginary);
Node *string_value(const char *text, long length);
Node *array_value(const DataType *type, List *elements, int rank, const long *extents);
bool is_literal(const Node *node);
long double real_part(const Node *number);
long double imaginary_part(const Node *number);
long value_extent(const Node *array, int dimension);
/* The element of an array, or the scalar itself. */
Node *value_element(const Node *value, long index);
/* As by assignment, element by element. */
Node *convert_value(const Scope *scope, Node *value, const DataType *type);
/* The integer or real that is stored so. */
Node *value_of_bits(const DataType *type, unsigned long long bits);
long double complex complex_number(const Node *number);
/* As strcmp; complex numbers are only equal or not. */
int compare_values(const Node *a, const Node *b);
Node *unary_value(const Scope *scope, const Node *operation, Node *const *operands);
Node *binary_value(const Scope *scope, const Node *operation, Node *const *operands);

/* ---- fold.c ---- */

/* Replaces a resolved scalar by its literal, where that is just what a compiler would compute. */
void fold(const Scope *scope, Node *node);
/* May be off by rounding in the last place, where a mathematical function is involved. */
Node *evaluate(const Scope *scope, const Node *node);
bool evaluate_integer(const Scope *scope, const Node *node, long *result);
/* What default initialisation gives a component or a record; NODE_ABSENT where it gives nothing. */
Node *default_value(const Symbol *component);
Node *blank_structure(Symbol *type);
/* -1 where it is not a constant. */
long static_extent(const Scope *scope, const Node *node, int dimension);
/* An array of the positions, from 0, of the elements that a NODE_SUBSCRIPT selects, or for one element a
 * scalar. */
Node *selected_positions(const Scope *scope, const Node *subscript);
/* Calls `visit` with the index of a NODE_IMPLIED bound to each of its values, while that returns true. */
bool for_each_trip(const Scope *scope, const Node *loop, bool (*visit)(const Scope *, const Node *, void *),
                   void *context);

/* ---- fold_elemental.c, fold_inquiries.c, fold_arrays.c: each takes a NODE_INTRINSIC ---- */

Node *elemental_value(const Scope *scope, const Node *call, Node *const *operands);
long trimmed_length(const Node *string);
/* Whether libm and a compiler's arithmetic may round it differently. */
bool is_transcendental(const char *name);
/* Whether its result depends on the kind or shape of its first argument, and not on its value. */
bool is_inquiry(const char *name);
Node *inquiry_value(const Scope *scope, const Node *call);
Node *selected_kind(const Node *call, Node *const *arguments);
Node *transformed_value(const Scope *scope, const Node *call);

#endif
