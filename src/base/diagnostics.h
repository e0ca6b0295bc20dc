/* Messages for the user: where, what, and how to proceed. */
#ifndef ADJOIN_BASE_DIAGNOSTICS_H
#define ADJOIN_BASE_DIAGNOSTICS_H

#include "base/containers.h"

/* A place in a source file. Lines and columns count from 1; a zeroed span means "nowhere in particular". */
typedef struct {
    const char *file;
    int line, column;
} Span;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostic {
    Severity severity;
    Span span;
    const char *cause;
    const char *remedy;
    const char *quoted;      /* shown in place of a source line, for text that is in no file; may be NULL */
    struct Diagnostic *next; /* of one that is kept for later: a further fault of the same routine */
    const char *code;        /* its entry in docs/messages.md; may be NULL */
    const char *routine;     /* that it is about; may be NULL */
} Diagnostic;

typedef struct {
    List *messages; /* of Diagnostic, in order, without repeats */
    int errors;
    Diagnostic *latest; /* the one last reported, even if it was a repeat */
    Map *by_text;       /* finds repeats */
    List *reached;      /* of Reached: see base/chains.h. May be NULL. */
} Diagnostics;

Diagnostics *diagnostics_new(void);

void diag_error(Diagnostics *diags, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diag_warning(Diagnostics *diags, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diag_note(Diagnostics *diags, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Gives the latest message its remedy. Every error has one. */
void diag_help(Diagnostics *diags, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives the latest message its code and its routine. */
void diag_code(Diagnostics *diags, const char *code, const char *routine);

/* Reports an error that was kept for later, and those after it. Does nothing with NULL. */
void diag_kept(Diagnostics *diags, const Diagnostic *first);

/* All the messages as a compiler prints them, each with its source line. */
const char *diagnostics_render(const Diagnostics *diags);
/* The same as the numbered lines of a .msg file. */
const char *diagnostics_log(const Diagnostics *diags);
/* The same as a JSON array, for editors. It starts with those of `earlier`, another such array or NULL. */
const char *diagnostics_json(const Diagnostics *diags, const char *earlier);

/* The candidate (a string) most like a misspelt name, or NULL if none is close. */
const char *nearest_name(const char *name, const List *candidates);

#endif
