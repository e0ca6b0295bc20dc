/* Keeps memory alive for as long as the backward sweep needs it, in the runtime's workspace where possible,
 * which stays warm from call to call. */
#ifndef ADJOIN_STORAGE_LIFETIMES_H
#define ADJOIN_STORAGE_LIFETIMES_H

#include "diff/transpose.h"
#include "storage/restore.h"

/* Moves to the workspace the locals that are restored, and the shadows whose addresses may be recorded. Other
 * shadows of locals are zero all through the forward sweep, so the backward sweep declares its own. Returns,
 * for each pointer that now stands for a local, that local. */
Map *extend_locals(const Analysis *analysis, const Restoration *restoration, const Shadows *shadows);

/* Moves a tangent's large local shadows to the runtime's stack, which has no limit. */
/* With `is_stack_taken`, by what an adjoint that is being differentiated pushes, they go on the heap. */
void move_large_tangents(Function *function, bool is_stack_taken);

/* Runs on all the Sweeps, after planning. `reread` is the set of objects that the backward sweep reads or
 * restores, and `outlasting` that of blocks which must survive the dropping of a trip's records. */
void extend_allocations(const Analysis *analysis, const List *all, Map *reread, Map *outlasting,
                        Block *releases);
/* Has a call deliver to a new variable. Returns the assignment from there to its target, which is in no
 * block. */
Stmt *redirect_result(Builder *at, Stmt *call);

/* Takes out the deallocations that end a linearised head, so that they can follow its backward sweep. */
Block *take_final_releases(const Function *head);

/* Declares a pointer to room for a variable, for redirect_to_pointer. */
Var *emit_in_workspace(Builder *at, const Stmt *declaration, bool is_zeroed);
/* A visitor that puts, for each variable in `replacements`, what the pointer given there leads to. */
void redirect_to_pointer(Expr **slot, void *replacements);

#endif
