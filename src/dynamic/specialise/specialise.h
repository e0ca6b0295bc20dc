/* Runs MATLAB source on kinds in place of values, and writes down what is left to do: see dynamic/step.h.
 *
 * It decides each branch that the kinds decide, puts the bodies of functions, closures and rules where they
 * are called, and takes values straight from where they were put into a container. Loops are run until the
 * kinds at their heads settle. For scalar x and passive p.k:
 *
 *     f = @(t) p.k * t;              k = p.k;
 *     if nargin < 3, w = 2; end      t = k * x;      with the map  d -> k * d
 *     y = f(x) / w;                  y = t / 2;      with the map  d -> d / 2
 *
 * What it can't tell is tested at run time, and a call that it can't follow is specialised then. When unsure
 * it calls a value varied, which costs only time.
 */
#ifndef ADJOIN_DYNAMIC_SPECIALISE_SPECIALISE_H
#define ADJOIN_DYNAMIC_SPECIALISE_SPECIALISE_H

#include "dynamic/step.h"
#include "front/matlab/path.h"

typedef struct {
    Path *path;
    Mode mode;
    bool is_vector; /* prefers the rules that a user wrote for many directions */
    bool is_wide;   /* takes many directions at once */
    bool is_octave; /* so a string in double quotes is an array of characters */

    Routine *head;    /* NULL to call the first argument on the others */
    Span caller;      /* may be nowhere */
    List *arguments;  /* of Kind. One that is `guessed` becomes unknown if the source says otherwise. */
    List *dependents; /* a bool for each result, as a pointer; a result that isn't one is passive */
    /* Inside another derivative, the names of the globals that are varied there; else NULL. */
    const List *outer_globals;
} Specialisation;

Specialised *specialise(Specialisation *job, Diagnostics *diags);

/* The built-ins whose rules come from the table of diff/rules.h. */
List *elementwise_rule_names(void);

#endif
