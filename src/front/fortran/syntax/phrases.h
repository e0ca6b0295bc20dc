/* Lines to phrases: the characters of one statement, free of the source form. */
#ifndef ADJOIN_FRONT_FORTRAN_SYNTAX_PHRASES_H
#define ADJOIN_FRONT_FORTRAN_SYNTAX_PHRASES_H

#include "front/fortran/syntax/lines.h"

enum { STANDARD_LINE_LENGTH = 72 };

/* What stands in a phrase's text for a character inside a constant, and for the H of a Hollerith. */
enum { QUOTED = '\1', HOLLERITH = '\2' };

typedef struct {
    Span span;
    char written;
    bool follows_blank;
    bool starts_token; /* set by the parser */
} Character;

typedef struct {
    char *text;            /* in lower case and without blanks, label included */
    Character *characters; /* one for each byte of `text`, and one for its end */
    int length;
    const char *comment;
    const char *directive;                     /* as written, from its sentinel on, if the phrase is one */
    bool has_conditional_line, has_plain_line; /* with the sentinel `!$`, and without */
} Phrase;

/* What stood past the last column of fixed form, and was left out. */
typedef struct {
    int numbers;  /* lines with what looks like a sequence number, set off from the code */
    int touching; /* lines with one that touches the code, and so may be the end of a name */
    int others;
    Span first; /* of the most doubtful kind */
} Margin;

typedef void PhraseHandler(Phrase *phrase, void *context);

/* Calls `handler` for each statement and directive in turn, those of included files too. `line_length` is
 * the last column of fixed form. */
Margin read_phrases(const FortranInput *input, Lines lines, int line_length, PhraseHandler *handler,
                    void *context, Diagnostics *diags);

#endif
