/* Fortran to IR, in three steps: syntax/ parses, meaning/ resolves names and types, translate/ builds the IR.
 */
#ifndef ADJOIN_FRONT_FORTRAN_READ_H
#define ADJOIN_FRONT_FORTRAN_READ_H

#include "ir/ir.h"

typedef struct {
    const char *path;
    SourceForm form;
    bool is_preprocessed;
    List *options; /* of strings: -I, -D and -U, each with its value attached */
    /* The last column of fixed form; 0 to tell it from the file. */
    int line_length;
    bool has_openmp;       /* the user has said so */
    bool follows_messages; /* derivatives may pass through its calls of MPI */
    bool reads_sentinels;  /* a line that starts with `!$` is code; the parser decides */
    bool is_lenient;       /* as in ParsedFile */
} FortranInput;

/* `inputs` (of FortranInput) come in any order. NULL after reporting errors. A fault that only concerns one
 * procedure's meaning makes that procedure unreadable, and is no error yet. */
Program *read_fortran(const List *inputs, DefaultKinds kinds, Diagnostics *diags);

#endif
