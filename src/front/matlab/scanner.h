/* The characters of MATLAB source. There are no tokens, since what a space or a quote means depends on where
 * the parser is. After the first fault the scanner stands at the end of the text, so every loop ends. */
#ifndef ADJOIN_FRONT_MATLAB_SCANNER_H
#define ADJOIN_FRONT_MATLAB_SCANNER_H

#include "front/matlab/file.h"

typedef struct {
    const char *at, *text;
    const char *line_start;
    Span origin; /* of the text's first line */
    int lines;   /* that have ended */
    List *remarks;
    const Diagnostic *fault;

    Routine *routine; /* whose variables the names are */
    /* The innermost that is open: '(', '[' or 0. In the second, spaces part elements. It is '@' in an
     * anonymous function there, where Octave lets a space come before arguments. */
    char bracket;
    int subscripts; /* how many are open, so that `end` is a value */
    int depth;
    Stmt *loop;
} Scanner;

Scanner scanner_new(const char *text, Span origin, Routine *routine);
Span scan_span(const Scanner *scanner);
void scan_fail(Scanner *scanner, const char *cause, const char *remedy);
/* Fails with what was expected and what is there. */
void scan_expected(Scanner *scanner, const char *what);
/* Counts a level of nesting; the caller takes it off `depth`. */
void scan_deepen(Scanner *scanner);

/* Passes spaces, continuations and a comment, but no line's end outside parentheses. True if it passed any.
 */
bool scan_spaces(Scanner *scanner);
/* Whether the text starts with a mark that joins the next line to this one. */
bool is_continuation(const char *text);
bool follows_space(const Scanner *scanner);
/* Passes one character, which may end a line. */
void scan_advance(Scanner *scanner);
/* Passes spaces, commas, semicolons and line ends. */
void scan_separators(Scanner *scanner);
bool at_statement_end(Scanner *scanner);

/* These pass spaces first. */
bool scan_accept(Scanner *scanner, const char *symbol);
void scan_require(Scanner *scanner, const char *symbol);
/* The name that comes next, without passing it; NULL if none does. */
const char *peek_word(Scanner *scanner);
bool scan_word(Scanner *scanner, const char *word);
const char *scan_name(Scanner *scanner);
const char *scan_dotted_name(Scanner *scanner);

bool starts_name(char character);
bool is_keyword(const char *word);
Expr *scan_number(Scanner *scanner);
Expr *scan_string(Scanner *scanner);

Expr *parse_operations(Scanner *scanner);
/* The same, or an assignment. */
Expr *parse_assignment(Scanner *scanner);
/* After the opening parenthesis. Octave's default values are refused. */
void parse_parameters(Scanner *scanner, Routine *routine);
/* Up to a word that ends a block or starts a function. */
void parse_block(Scanner *scanner, Block *block);
/* Octave's function inside a block, after its first word. */
void parse_inner_function(Scanner *scanner);
/* Passes `end`, or Octave's `end` + `construct`. */
bool scan_end(Scanner *scanner, const char *construct);
/* Notes that the variables at the roots of a target are no functions. */
void note_assigned(Scanner *scanner, const Expr *target);

#endif
