/* Black boxes: routines without source whose derivatives the user writes, under Tapenade's conventions.
 *
 * Each call of one gets a rule of its own (analysis/ruled.h), from an -ext file or from the assumption that
 * it reads and writes all its arguments. While the passes run, the call has further arguments: a real result,
 * the members of COMMON that it touches, and the extents of its arrays. Linearising leaves *placeholders* for
 * the user's routines, since their argument lists depend on every call. At the end each becomes the real
 * call, with copies of the values that were kept and zeros for the derivatives that this call lacks.
 */
#ifndef ADJOIN_RULES_BOXES_BOXES_H
#define ADJOIN_RULES_BOXES_BOXES_H

#include "diff/lineariser.h"

/* Reads the text of an -ext file, and adds its entries to `descriptions`. */
void read_descriptions(const char *path, const char *text, List *descriptions, Diagnostics *diags);

/* `requests` has a Request for each mode. */
void attach_boxes(Program *program, const List *requests);
/* Makes a box of a routine, which may have source, for one caller and for reverse mode alone. */
void attach_adjoint(Program *program, Function *caller, Function *routine, Function *adjoint,
                    const Request *request);
/* Adds the derivatives that the first analysis of a head needs to each box's argument list. */
void fix_box_arguments(const Activity *activity, Mode mode);

/* Whether that has given one of them the derivative of this member of COMMON. */
bool is_shared_with_box(const Var *global, Mode mode);

bool calls_box(const Stmt *stmt);
void linearise_box_call(const Lineariser *lineariser, Builder *at, Stmt *stmt);
/* Guards the numbers and arrays of a structure that `has_parts`, for checkpoints. */
void emit_part_guards(Builder *at, const Expr *address, int how);
/* Reports the unknown extents that linearising and planning have needed since it was last called. */
void report_box_extents(Diagnostics *diags);

/* Gives every call its final form, in the program and beneath these heads, and says which routines the user
 * must write. False after reporting errors. */
bool expand_boxes(Program *program, const List *heads, Diagnostics *diags);

#endif
