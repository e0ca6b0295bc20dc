/* Indented C text, wrapped near 100 columns.
 *
 * A line is put together in pieces, among them the marks below, which say where it may break. An outer group
 * breaks in preference to an inner one, and its continuation lines up with its start.
 */
#ifndef ADJOIN_PRINT_C_PAGE_H
#define ADJOIN_PRINT_C_PAGE_H

#include "base/containers.h"

#define OPEN "\001"  /* starts a group */
#define CLOSE "\002" /* ends it */
#define GAP "\003"   /* a space, or a break */
#define SEAM "\004"  /* nothing, or a break */

typedef struct {
    GString *text; /* the finished lines */
    GString *line; /* the one being put together */
    int depth;     /* of indentation */
} Page;

Page *page_new(void);

void put(Page *page, const char *piece);
void put_format(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Puts a space first if the line ends in a word. */
void put_apart(Page *page, const char *piece);
/* Puts the last piece of a line. */
void put_line(Page *page, const char *piece);

/* Whole lines, neither indented nor searched for marks. */
void put_c_directive(Page *page, const char *lines);

/* Leaves one empty line, except at the top of the page or of a block, or after a label. */
void put_c_blank_line(Page *page);
/* A comment on lines of its own, which no text can escape from. Does nothing with NULL. */
void put_c_comment(Page *page, const char *words);
/* Appends another page, if it has anything on it, after an empty line. */
void put_page(Page *page, const Page *other);

#endif
