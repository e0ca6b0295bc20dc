/* The tokens of the IR's text.
 *
 * After the first error there is only TOKEN_END, so a parser winds down without checking at every step.
 */
#ifndef ADJOIN_IR_TEXT_TOKENS_H
#define ADJOIN_IR_TEXT_TOKENS_H

#include "base/diagnostics.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_INTEGER, TOKEN_REAL, TOKEN_STRING, TOKEN_SIGN } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    const char *comment; /* on the lines before it */
    Span span;
} Token;

typedef struct {
    List *all; /* of Token, the last being TOKEN_END */
    int at;
    int depth;
    bool has_failed;
    Diagnostics *diags;
} Tokens;

Tokens tokens_split(const char *path, const char *text, Diagnostics *diags);

const Token *token_peek(const Tokens *tokens, int ahead);
bool token_is(const Token *token, const char *text);
/* Takes the next token if it is this word or sign. */
bool token_accept(Tokens *tokens, const char *text);
void token_expect(Tokens *tokens, const char *text);
/* `what` describes the token for an error. */
const Token *token_take(Tokens *tokens, TokenKind kind, const char *what);
/* Whether a list has another item; takes the comma before it, or the closing sign. */
bool token_has_item(Tokens *tokens, int position, const char *closing);
/* A whole number from 0 to `most`. */
long token_count(Tokens *tokens, long most);
/* What a string stands for. */
const char *token_unquoted(Tokens *tokens);

void tokens_fail(Tokens *tokens, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
void tokens_check_depth(Tokens *tokens, int depth);
/* Goes one level deeper, and returns whether to go on. The caller lowers `depth` again. */
bool tokens_descend(Tokens *tokens);

#endif
