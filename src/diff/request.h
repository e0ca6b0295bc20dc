/* What the user asked to have differentiated. */
#ifndef ADJOIN_DIFF_REQUEST_H
#define ADJOIN_DIFF_REQUEST_H

#include "base/containers.h"

typedef enum { MODE_TANGENT, MODE_REVERSE } Mode;

/* One entry of -head, as written: no name has been looked up yet. */
typedef struct {
    const char *module; /* NULL if unqualified */
    const char *routine;
    const char *tag; /* NULL if none */
    /* Each item is a List of strings: a variable, then its components. An empty list means all that qualify.
     */
    List *dependents, *independents;
} Head;

typedef struct {
    Mode mode;
    List *heads; /* of Head; if empty, a root of the call graph is chosen */
    bool with_value;
    bool is_for_fortran; /* some of the output is, and must say which of its parameters may overlap */
    bool is_plain;       /* statement by statement, with none of the steps that only gain speed */
} Request;

#endif
