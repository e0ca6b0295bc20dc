/* What the parts of the reader of the IR's text share.
 *
 * After an error the parsing functions return stand-ins, such as `int` and 0, and never NULL.
 */
#ifndef ADJOIN_IR_TEXT_READER_H
#define ADJOIN_IR_TEXT_READER_H

#include "ir/stmt.h"
#include "ir/text_tokens.h"

typedef struct {
    Tokens *tokens;
    Map *records, *aliases, *functions, *globals; /* by name */
    Map *locals, *labels;                         /* likewise, in the current function */
    Map *fields;                                  /* of each Record, a Map of its fields by name */
    Map *heights;                                 /* how deep each record and expression nests */
} TextReader;

/* A name without the number that tells it apart. */
const char *text_wish(const Token *name);
/* Takes `word COUNT` if it is next; else returns 0. */
long parse_attribute(TextReader *reader, const char *word, long most);

/* text_read_type.c */
const Type *parse_type(TextReader *reader);
void parse_record(TextReader *reader, bool is_library);

/* text_read_expr.c */
Expr *parse_expr(TextReader *reader);
/* The callee of a call, which stops before the arguments. */
Expr *parse_callee(TextReader *reader);
List *parse_expr_list(TextReader *reader);
Var *parse_variable_name(TextReader *reader);

#endif
