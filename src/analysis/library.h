/* What is known of routines that have no source. */
#ifndef ADJOIN_ANALYSIS_LIBRARY_H
#define ADJOIN_ANALYSIS_LIBRARY_H

#include "ir/allocation.h"

typedef enum {
    /* Reads all that its arguments lead to, and writes what they don't lead to as const. */
    CALL_UNKNOWN,
    CALL_DEFINED,
    CALL_OPERATION, /* Function.op */
    /* These include the typed allocations of ir/allocation.h. Any other's last argument is the size in bytes.
     */
    CALL_ALLOCATE,
    CALL_ALLOCATE_ZEROED,  /* calloc */
    CALL_ALLOCATE_LOCAL,   /* alloca */
    CALL_ALLOCATE_THROUGH, /* posix_memalign */
    CALL_REALLOCATE,
    CALL_FREE,
    CALL_FREE_THROUGH, /* empties an owner */
    CALL_HAND_OVER,    /* from one owner to another */
    CALL_COPY,         /* memcpy */
    CALL_MOVE,         /* memmove */
    CALL_FILL,         /* memset */
    CALL_SORT,
    CALL_SEARCH, /* bsearch */
    CALL_SPLIT,  /* frexp and its kin: mathematics, with part of the result stored through a pointer */
    CALL_OPEN,
    CALL_PRINT,   /* writes only to its first argument, if that is not const */
    CALL_SCAN,    /* only writes to what follows its format */
    CALL_READ,    /* fread */
    CALL_INSPECT, /* writes nothing, and its result has no derivative */
    CALL_RULED,   /* see analysis/ruled.h. Only a statement has this kind, since its arguments must fit. */
    CALL_VA_START,
    CALL_VA_ARG,
    CALL_VA_COPY,
    CALL_VA_END,
} CallKind;

/* `callee` is NULL for one that is not known at all. */
CallKind call_kind(const Function *callee);
/* CALL_UNKNOWN for anything but a direct call. */
CallKind stmt_call_kind(const Stmt *stmt);
/* For a call through a pointer, which is followed only into some of the library's routines. */
CallKind indirect_call_kind(const Function *callee);
/* Whether a routine of C's or OpenMP's library does nothing but read and write what it is given. */
bool is_free_of_effects(const Function *callee);
/* Whether it is a part of C++'s library that has no source: a stream's or a string's, mostly. May be NULL. */
bool is_standard_routine(const Function *callee);
bool call_allocates(CallKind kind);
bool call_frees(CallKind kind);
/* The size in bytes that a call asks for, as a new expression. */
Expr *allocated_bytes(const Stmt *call);
/* The place that leads to the block which a call has taken from the heap; NULL for any other statement. */
Expr *allocated_pointer(const Stmt *call);
/* The size of that block, typed or not. It is worked out before the call. */
Expr *requested_bytes(Builder *at, const Stmt *call);

#endif
