/* The part of the runtime that some outputs need, and its form in each language. */
#ifndef ADJOIN_CARRY_EXCERPT_H
#define ADJOIN_CARRY_EXCERPT_H

#include "base/diagnostics.h"
#include "ir/stmt.h"
#include "print/print.h"

/* The one routine that has no form in the IR, since it is a critical section. */
#define EXCHANGE "adjoin_exchange"

typedef struct {
    List *entries;   /* the functions that were asked for */
    List *functions; /* those, and all that they reach. Each has a body. */
    List *outside;   /* the functions that they call, and that have none */
    List *globals;
    List *records;      /* each after those that it holds */
    List *signatures;   /* the Types of functions, that pointers have */
    Function *exchange; /* NULL unless it is reached */
} Excerpt;

/* The runtime's routines that generated code may call. */
Map *definitions_by_name(const Program *runtime);
/* Whether the header has a name of the runtime's, after that text. */
bool header_has(const char *header, const char *before, const char *name);
/* Changes the program. A name that it lacks is passed over. */
Excerpt excerpt_of(const Program *runtime, const List *names);

/* Suits the arguments of a call to the parameters that its callee now has. */
void convert_arguments(const Stmt *call);

/* A module whose entries have the labels that `tag` gives them; empty after reporting errors. */
const char *excerpt_in_fortran(const Excerpt *excerpt, SourceForm form, const char *tag, Diagnostics *diags);
/* Adds its definitions to a Unit in C. Returns what each output in C has in place of `#include <adjoin.h>`.
 */
const char *excerpt_in_c(const Excerpt *excerpt, Unit *host, const char *header, const char *tag);
/* What follows the text of that Unit. */
const char *excerpt_ending_in_c(const Excerpt *excerpt);

#endif
