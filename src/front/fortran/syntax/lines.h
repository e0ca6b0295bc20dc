/* A file's physical lines, after preprocessing if it needs that, each knowing where it came from. */
#ifndef ADJOIN_FRONT_FORTRAN_SYNTAX_LINES_H
#define ADJOIN_FRONT_FORTRAN_SYNTAX_LINES_H

#include "front/fortran/read.h"

/* A cursor over a text that it does not own. Copy it to read the text again. */
typedef struct {
    const char *next, *end;
    const char *text; /* the current line, without its ending */
    int length;
    Span span;
    bool tests_openmp; /* the preprocessor was asked about _OPENMP */
} Lines;

/* Both return the text, for g_free, or NULL after reporting why not. An input goes through the preprocessor
 * if it asks to or holds a directive; an included file never does. */
char *load_input(const FortranInput *input, Lines *lines, Diagnostics *diags);
char *load_file(const char *path, Span wanted_at, Lines *lines, Diagnostics *diags);

/* Moves to the next line, following the preprocessor's line markers. False at the end. */
bool next_line(Lines *lines);

#endif
