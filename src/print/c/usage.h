/* What a function does with its variables and loops, as far as C's syntax and warnings depend on it. */
#ifndef ADJOIN_PRINT_C_USAGE_H
#define ADJOIN_PRINT_C_USAGE_H

#include "ir/stmt.h"

/* Positions count the function's statements in the order of block_flatten, from 1. */
typedef struct {
    int reads; /* mentions that keep it from being "set but not used" */
    int assignments;
    int declared_at, last_mentioned_at;
    const Stmt *declaration;
    const Block *block;    /* that declares it */
    const Stmt *first_use; /* if that is directly in `block` */
    bool is_addressed;
    bool is_set;            /* on every path to where the survey has come */
    bool may_be_read_unset; /* as far as a compiler can tell */
} VarUsage;

typedef struct {
    int first, last; /* the positions that it spans */
    bool is_left, is_continued;
    bool has_trip_label; /* a goto continues it, as the first printing has found */
} ConstructUsage;

typedef struct {
    Map *variables, *constructs;
    List *globals; /* that it mentions, in order */
    bool can_reach_end;
} Usage;

/* Calls of the functions in `defined` are taken to return, even if they never do. */
Usage *usage_survey(const Function *function, Map *defined);
VarUsage *usage_of(const Usage *usage, const Var *var);
ConstructUsage *usage_of_construct(const Usage *usage, const Stmt *construct);

#endif
