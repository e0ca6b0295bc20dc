/* Typed allocation, as Fortran has it: calls of routines that each printer turns into its language's own.
 *
 * Nothing here is recursive or automatic. A front end initialises what it has allocated, and empties every
 * owner before that owner's memory goes, at the end of a scope too.
 */
#ifndef ADJOIN_IR_ALLOCATION_H
#define ADJOIN_IR_ALLOCATION_H

#include "ir/stmt.h"

typedef enum {
    ALLOCATION_NONE,
    /* `pointer = new(sizeof type, lower, upper, ...)`, with two bounds for each dimension of the target. */
    ALLOCATION_NEW,
    ALLOCATION_DELETE,     /* `delete(pointer)`, which may be null */
    ALLOCATION_ALLOCATE,   /* `allocate(&owner, sizeof type, lower, upper, ...)`, of an empty owner */
    ALLOCATION_DEALLOCATE, /* `deallocate(&owner)`, which may be empty, and is afterwards */
    ALLOCATION_MOVE,       /* `move_alloc(&from, &to)`, where `to` is empty; `from` is afterwards */
} AllocationKind;

typedef struct {
    AllocationKind kind;
    bool is_zeroed;   /* a new block's numbers are 0 and its pointers null */
    bool is_deferred; /* a block that is let go stays where it is until adjoin_leave */
    /* A new block of plain numbers comes from adjoin_alloc, and is never deleted. */
    bool is_in_workspace;
} Allocation;

/* Its kind is ALLOCATION_NONE for any other routine or statement. */
Allocation function_allocation(const Function *function);
Allocation stmt_allocation(const Stmt *stmt);
/* Makes a call that is one of these another variant. */
void set_allocation(Stmt *call, Allocation allocation);

/* `place` is an owner or any other pointer. `type` is the dynamic type, and `bounds` (of Expr) has the lower
 * and upper bound of each dimension in turn. Returns the call. */
Stmt *emit_allocate(Builder *at, Expr *place, const Type *type, const List *bounds);
/* Leaves `place` null. Returns the call. */
Stmt *emit_deallocate(Builder *at, Expr *place);
Stmt *emit_move_allocation(Builder *at, Expr *from, Expr *to);

#endif
