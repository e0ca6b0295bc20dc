/* The text of the files that MATLAB derivatives come in. */
#ifndef ADJOIN_DRIVER_MATLAB_FILES_H
#define ADJOIN_DRIVER_MATLAB_FILES_H

#include "dynamic/specialise/specialise.h"

/* The first line of each. */
extern const char generated_opening[];

/* The routines, and the copies of local functions that they still call. */
void print_program(GString *text, const Specialised *program, const List *routines);

/* What the caller should know of a program that has been written. */
typedef struct {
    const char *name, *text;
    bool has_private_state, has_imaginary_unit;
    double largest; /* how many elements a varied full array is known to reach */
} MatlabOutput;

/* A *variant*: the derivative of a call with arguments of these very kinds, which the drivers run. The file's
 * function gives handles to the tangent, or to the two sweeps. A wide tangent takes the number of directions
 * first. `varied` has a digit for each argument. */
MatlabOutput write_variant(Specialisation *job, const char *name, const char *varied, Diagnostics *diags);

typedef struct {
    const List *independents,
        *dependents; /* of strings: names, or positions from 1. Empty for the default. */
    const char *function_prefix, *variable_prefix; /* may be NULL */
    const MatlabFile *job_file; /* whose directives come before those of the head's file; may be NULL */
    bool is_series;             /* t_f, which leaves all to the runtime */
} Signature;

/* g_f, d_f, t_f or a_f, with ADiMat's signature, for any arguments. It has no text after an error. */
MatlabOutput write_public(Specialisation *job, Signature signature, Diagnostics *diags);

/* The routines of a file as they were read. */
const char *write_as_read(const MatlabFile *file);

#endif
