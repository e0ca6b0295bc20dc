/* Lays statements out in fixed or free form: labels, indentation, continuation lines and comments. */
#ifndef ADJOIN_PRINT_FORTRAN_PAGE_H
#define ADJOIN_PRINT_FORTRAN_PAGE_H

#include "ir/ir.h"

typedef struct {
    GString *text;
    SourceForm form;
    int depth;           /* of indentation */
    bool is_conditional; /* statements get the sentinel that hides them from a build without OpenMP */
} FortranPage;

FortranPage *fortran_page_new(SourceForm form);

/* One statement of any length, in free-form spelling. `label` is 0 for none. */
void put_labelled(FortranPage *page, int label, const char *statement);
void put_statement(FortranPage *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Any text, which stays a comment: never a directive. May be NULL. */
void put_comment(FortranPage *page, const char *text);
/* Starts with its sentinel, as in "$omp simd". */
void put_directive(FortranPage *page, const char *text);
void put_blank_line(FortranPage *page);

#endif
