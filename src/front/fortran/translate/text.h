/* Builds the calls of verbatim text that stand for what the IR has no form for. */
#ifndef ADJOIN_FRONT_FORTRAN_TRANSLATE_TEXT_H
#define ADJOIN_FRONT_FORTRAN_TRANSLATE_TEXT_H

#include "front/fortran/translate/translator.h"
#include "ir/files.h"

/* What all of a program's text shares. */
typedef struct TextState {
    Map *hidden;  /* by name, the globals that stand for the contents of files */
    Map *formats; /* by ProgramUnit, a Map from each label to its FORMAT */
    Map *opened;  /* by procedure and unit, the files that it may be connected to */
} TextState;

TextState *text_state(Translator *t);

/* A call in the making. */
typedef struct {
    Translator *t;
    const char *name; /* for messages */
    GString *text;
    List *parameters, *arguments;
    List *imports;

    const char *subroutine; /* as in Verbatim */
    Transfer *transfer;     /* may be NULL */
    bool has_effects;
    bool shares_state; /* with the routines that have no source */

    /* What the text changes as it runs. An expression that mentions any of it cannot be evaluated first. */
    List *changed;  /* of Symbol */
    List *counters; /* of Counter: those of the implied DOs that are open */
    List *finished; /* of Counter */
    List *deliveries;
} Text;

typedef struct {
    const Node *control;
    Var *var; /* in place of the source's, which loops elsewhere need to keep to themselves */
} Counter;

/* ---- text.c: the call ---- */

Text *text_start(Translator *t, const char *name);
void say(Text *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Each adds an argument, and returns what stands for it in the text. */
const char *text_input(Text *text, Expr *value_or_pointer);
const char *text_output(Text *text, Expr *pointer);
const char *text_holder(Text *text, Expr *holder);
/* The last argument is written without being read. */
void text_only_writes(Text *text);
/* Returns the call. The arguments stay, for more text. */
Stmt *emit_text(Text *text, Expr *result);
/* The value of text that is an expression. */
Expr *text_value(Text *text, const Type *type);
/* Takes what has been said so far. */
const char *text_take(Text *text);

/* ---- text_spelling.c: expressions as text ---- */

const char *in_capitals(const char *word);
bool is_text_type(const DataType *type);
/* Whether the test holds for the node or any inside it. */
bool node_has(const Node *node, bool (*test)(const Node *node, const void *context), const void *context);
bool depends_on_text(const Text *text, const Node *node);
bool is_writable(const Node *node);
void say_string(Text *text, const char *value);
/* NULL unless it is numeric or logical. */
const char *number_type_spelling(const DataType *type);
/* The type before `::` in a constructor or an ALLOCATE. */
void say_type(Text *text, const DataType *type);
void say_value(Text *text, const Node *node);
/* Spells the root, whatever it is. */
void say_root(Text *text, const Node *node);
/* A designator that the text may write. */
void say_target(Text *text, const Node *node);
/* The arguments of an intrinsic, in brackets. */
typedef void ItemSayer(Text *text, const Node *node);
void say_intrinsic(Text *text, const Node *call, ItemSayer *say_argument);
void say_implied(Text *text, const Node *implied, ItemSayer *say_item);

/* ---- text_results.c: reals that text overwrites ---- */

/* As say_target, for what the text need not read. `may_be_skipped` says that it may be left as it was. */
void say_result(Text *text, const Node *node, bool may_be_skipped);
/* After the call, moves what say_result has collected to where it belongs. */
void emit_deliveries(Text *text);

/* ---- text_foreign.c ---- */

void say_foreign(Text *text, const Node *node);
/* Refuses to take the address of memory that could have a derivative. */
void check_address_taken(Text *text, const Node *data);

/* ---- messages.c ---- */

/* False unless it is a call of MPI that the runtime can make. */
bool translate_message(Translator *t, const Node *call);

/* ---- io.c, io_namelist.c and io_files.c ---- */

void translate_io(Translator *t, const Statement *statement);
/* NULL if the statement has none of that name. */
const Node *find_specifier(const Statement *statement, const char *name);
/* Whether `status`, which may be NULL, takes the place of this specifier. */
bool is_replaced_by_status(const Node *specifier, const Var *status);
void say_specifier(Text *text, const Statement *statement, const Node *specifier);
/* NULL if the statement transfers no NAMELIST group. */
const Symbol *namelist_of(const Statement *statement);
void say_namelist(Text *text, const Statement *statement, Var *status);
/* Adds the unmentioned arguments through which data reaches a later READ. */
void link_files(Text *text, const Statement *statement);
/* The same for RENAME. */
void link_renaming(Text *text);
/* The number of the one argument, from `first` on, that stands for all of a node that has just been said; -1
 * if there is none. */
int whole_argument(const Text *text, const Node *node, int first);
/* NULL unless the statement may move, read or write an unformatted file. */
Transfer *start_transfer(const Statement *statement);
/* Each adds to the text's transfer what has just been said, with the arguments from `first` on. */
void note_specifier(Text *text, const Node *specifier, int first);
void note_item(Text *text, const Node *item, int first);

#endif
