/* The code around a call that has a rule: see analysis/ruled.h.
 *
 * The backward routine's call is an undo statement after the original. Before the original come loops that
 * assign each derivative it may write to itself, and in a tangent read each that it may read. They show those
 * elements to whatever clears shadows as they are met, and then go as dead code.
 */
#ifndef ADJOIN_DIFF_RULED_H
#define ADJOIN_DIFF_RULED_H

#include "analysis/ruled.h"

/* Whether it is the call of a backward routine, which is yet to be transposed. */
bool is_backward_part(const Stmt *stmt);
/* Whether it is an original call. */
bool is_ruled_original(const Stmt *stmt);
/* Whether the backward routine reads the array again, unless it is kept. */
bool is_reread(const RuledCall *ruled, int index);

/* The elements that an operand has, as new expressions that hold anywhere from just before the original call
 * to its backward part. False if they are not known. */
bool operand_runs(const RuledCall *ruled, int index, Runs *runs);
/* A guess at how many those are; 0 if they are not known. */
double guessed_elements(const RuledCall *ruled, int index);
/* Calls adjoin_push_runs or adjoin_pop_runs on them. */
Stmt *emit_runs_call(Builder *at, const char *routine, const RuledCall *ruled, int index);

/* Pushes the values on entry that the derivative needs, unless that has been done. */
void emit_kept_entries(Builder *at, RuledCall *ruled);
/* Pushes those that `is_kept`, and emits the backward part anew. */
void emit_kept_exits(Builder *at, RuledCall *ruled);

#endif
