/* OpenMP's constructs, as the front ends leave them.
 *
 * The statements are what a team of one thread does, so a pass that knows nothing of directives is still
 * right. A construct is a block with a Directive. It declares its private variables itself, sets them, and
 * ends with what reductions and LASTPRIVATE hand back:
 *
 *     region { loop { s_own = 0;  trips: for (i ...) s_own += x[i];  critical { s += s_own; } } }
 *
 * src/parallel takes the blocks' directives away before differentiation, and those of the loops after it.
 */
#ifndef ADJOIN_IR_OPENMP_H
#define ADJOIN_IR_OPENMP_H

#include "ir/stmt.h"

typedef enum {
    /* Its one argument, if it has any, is the number of threads to ask for, or 0 for the usual number. */
    DIRECTIVE_REGION,
    DIRECTIVE_LOOP, /* holds a DIRECTIVE_TRIPS; sections are the trips of a loop too */
    DIRECTIVE_SINGLE,
    DIRECTIVE_WORKSHARE, /* the same, but its loops may be shared out */
    DIRECTIVE_MASTER,
    DIRECTIVE_CRITICAL, /* also ATOMIC, ORDERED and a task */
    DIRECTIVE_BARRIER,
    DIRECTIVE_FLUSH,
    DIRECTIVE_LAST,      /* for the thread that made the last trip */
    DIRECTIVE_BROADCAST, /* assigns to itself each variable that the others take from the thread of a SINGLE
                          */
    DIRECTIVE_TRIPS,     /* on the STMT_FOR whose trips are shared out. It may get its region's argument. */
} DirectiveKind;

typedef struct Directive {
    DirectiveKind kind;
    bool is_nowait;
    bool is_balanced; /* its trips may differ much in cost */
    /* It has a clause that the statements do not show. Trips then run at once only where that is proved safe.
     */
    bool is_doubted;

    /* Of trips, from src/parallel. */
    bool is_lowered;
    bool is_team;   /* each trip is one thread's part of a region */
    bool is_wished; /* the source has no directive, and only a fused loop is to run on threads */
    Map *own;       /* the set of Objects that no other trip sees */
    Map *guarded;   /* the set of those that critical sections write */
} Directive;

Stmt *emit_construct(Builder *at, Directive directive);
/* Gives a region its argument, in a variable that is set at `at`. Either clause may be NULL. */
List *emit_team_request(Builder *at, Expr *if_clause, Expr *num_threads);
/* Adds a section to a loop of them, which is made on first use, and returns where its statements go. */
Block *emit_section(Builder *at, Stmt **loop);

/* The construct, other than a region, that the words of a directive's name ask for. False if there is none.
 */
bool directive_kind_among(char *const *words, DirectiveKind *kind);

static inline bool has_directive(const Stmt *stmt, DirectiveKind kind)
{
    return stmt->directive && stmt->directive->kind == kind;
}

/* Whether some store in it is atomic or deferred, and so must stay as it is. */
bool block_has_update(const Block *block);

/* Marks a routine without source as OpenMP's, if its name says so. */
void note_openmp_routine(Function *function);
/* Calls omp_get_max_threads or omp_get_num_threads. The result is 1 without OpenMP. */
Var *emit_thread_query(Builder *at, const char *name, const char *routine);
/* Whether the output is built with OpenMP. */
Expr *emit_has_openmp(Builder *at);
/* The number of threads for a construct with these arguments. */
Var *emit_team_size(Builder *at, const char *name, const List *arguments);

#endif
