/* -check: a program that tests a head's derivatives, with no driver from the user.
 *
 * The head is differentiated as usual. A *harness* without arguments then makes the inputs and the shadows,
 * and calls the original, the tangent or the adjoint, as runtime/validate asks it to. The command builds and
 * runs that (cli/check.c).
 *
 * After a mismatch the same is done once more for a copy of the head with *probes*: further dependents, which
 * take in the operands of each call that has a hand-written rule. That copy returns after a given number of
 * such calls, so a search over that number finds the first that disagrees.
 */
#ifndef ADJOIN_VALIDATE_VALIDATE_H
#define ADJOIN_VALIDATE_VALIDATE_H

#include "matrix/matrix.h"

/* The lists hold strings, and may be NULL. */
typedef struct Validation {
    List *settings; /* each as given to -set */
    List *setups;   /* names of routines */
    bool has_probes;
} Validation;

/* A call that has a hand-written rule. */
typedef struct {
    const char *routine;
    Span span;
} Suspect;

typedef struct Trial {
    const Validation *validation;
    Function *harness;  /* which so far only makes the arguments */
    Function *original; /* what it calls as that */
    List *arguments;    /* of Var: one for each of the head's parameters */
    int how;            /* for adjoin_check_begin */
    bool takes_result;  /* as an argument, so the derivatives are to have no Fortran interface of their own */
    List *settings;     /* of strings, for the program's command line */
    List *suspects;     /* of Suspect, in the order of the probes' sites */
} Trial;

/* Completes the trial, and the Request for each mode. It comes after the rules are attached. False after
 * reporting errors, or if there is nothing to probe. */
bool plan_trial(Trial *trial, Program *program, const List *requests, Diagnostics *diags);
/* `modes` is of MatrixMode, the tangent first. NULL after reporting errors. */
Function *finish_harness(const Trial *trial, const List *modes, Diagnostics *diags);

#endif
