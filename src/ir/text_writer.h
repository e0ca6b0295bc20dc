/* What the two halves of the writer of the IR's text share. */
#ifndef ADJOIN_IR_TEXT_WRITER_H
#define ADJOIN_IR_TEXT_WRITER_H

#include "base/format.h"
#include "ir/stmt.h"

/* Names within one name space, numbered as they first appear. */
typedef struct {
    Map *names, *counts;
} Numbering;

typedef struct {
    GString *out;
    int depth;
    bool is_program;
    Numbering symbols, tags, locals, labels;
    Map *targets;  /* the constructs that something jumps to */
    List *records; /* mentioned so far */
} Writer;

static inline void write_text(Writer *writer, const char *text)
{
    text_add(writer->out, "%s", text);
}

/* The wish, made into a name that the reader accepts. */
const char *readable_name(const char *wish);

void write_if(Writer *writer, bool condition, const char *text);
/* Leaves out a zero. */
void write_number(Writer *writer, const char *word, long number);
void write_quoted(Writer *writer, const char *text);
void write_symbol(Writer *writer, const void *thing, const char *name);
void write_variable_name(Writer *writer, const Var *var);
void write_record_name(Writer *writer, const Record *record);
void write_name(Writer *writer, Numbering *numbering, const void *thing, const char *wish);
void write_type(Writer *writer, const Type *type);
/* In parentheses if it binds less tightly than `level`. */
void write_expr(Writer *writer, const Expr *expr, int level);
void write_expr_list(Writer *writer, const List *items);

#endif
