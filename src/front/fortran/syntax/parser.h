/* What the parts of the parser share.
 *
 * Fortran reserves no words and fixed form ignores blanks, so there is no tokeniser: each rule asks for what
 * may come next. After an error the cursor is at the end of the statement, where every rule soon returns with
 * something harmless, so no caller checks for failure.
 */
#ifndef ADJOIN_FRONT_FORTRAN_SYNTAX_PARSER_H
#define ADJOIN_FRONT_FORTRAN_SYNTAX_PARSER_H

#include "front/fortran/syntax/phrases.h"
#include "front/fortran/syntax/tree.h"

enum {
    DEEPEST_NESTING = 500, /* of brackets, and of constructs */
    LONGEST_CHAIN = 20000, /* of operators in an expression, and of branches in an IF */
};

/* A program unit or a construct whose END has not come yet. */
typedef struct {
    const char *keyword; /* after its END */
    const char *name;
    Span span;
    List *body;           /* where statements go now; NULL where none may stand */
    List *units;          /* where procedures go now; likewise */
    ProgramUnit *unit;    /* if it is one */
    Statement *statement; /* otherwise; of an IF or a WHERE, the latest branch */
    int branches;
    int end_label; /* of a DO */
    bool is_conditional;
    int first_jump; /* how many `jumps` came before it */
} Open;

typedef struct {
    Diagnostics *diags;
    ParsedFile *file;
    bool is_fixed_form;
    List *open;  /* of Open, outermost first */
    List *jumps; /* of Node: the labels that statements have mentioned */
    int fresh_labels;
    bool has_given_up;
    bool is_irregular; /* conditional lines are part of a statement or a construct that is not conditional */
    GString *scratch;

    /* The current statement. */
    Phrase *phrase;
    const char *text;
    int at;
    int depth, chain;
    bool has_failed;
    int label;
    const char *construct;
    Span span;
    const char *comment; /* until a statement takes it */
} Parser;

/* ---- scan.c ---- */

void fail(Parser *p, const char *remedy, const char *format, ...) G_GNUC_PRINTF(3, 4);
void fail_expecting(Parser *p, const char *what);
Span here(const Parser *p);
char peek(const Parser *p);
bool at_end(const Parser *p);
/* Moves past a token of this length. */
void advance(Parser *p, int length);
void rewind_to(Parser *p, int at);

/* Of punctuation. */
bool looking_at(const Parser *p, const char *symbol);
bool accept(Parser *p, const char *symbol);
void expect(Parser *p, const char *symbol);
/* A blank in a keyword is optional. */
bool accept_keyword(Parser *p, const char *keyword);
/* Only if `symbol` follows, which is left. */
bool accept_keyword_before(Parser *p, const char *keyword, const char *symbol);
/* Where the name at `at` ends; `at` itself if there is none. */
int name_end(const Parser *p, int at);
/* Just past the bracket that closes the one at `at`. */
int group_end(const Parser *p, int at);
/* Whether the symbol stands outside brackets, between `at` and the end of the enclosing ones. */
bool comes_later(const Parser *p, int at, const char *symbol);
/* NULL if none comes next. */
const char *accept_name(Parser *p);
const char *expect_name(Parser *p);
/* A name and the `=` after it. */
const char *accept_name_and_equals(Parser *p);
/* Digits alone; -1 if none come next. */
int accept_digits(Parser *p);
/* The statement from `first` on, as free form spells it. */
const char *spell(Parser *p, int first, bool quotes_holleriths);

/* ---- expressions.c ---- */

Node *node_new(NodeKind kind, Span span);
Node *keyword_node(const char *name, Node *value);
Node *parse_expression(Parser *p);
Node *parse_primary(Parser *p);
Node *parse_designator(Parser *p);
Node *parse_bracketed(Parser *p);
/* An expression, a range or a star, perhaps after a keyword. */
Node *parse_argument(Parser *p);
List *parse_arguments(Parser *p);
/* One or more, between commas. */
List *parse_list(Parser *p, Node *(*parse_item)(Parser *p));
Node *parse_control(Parser *p, const char *separator);
Node *parse_label(Parser *p);
/* In its usual spelling; NULL if none comes next. */
const char *accept_operator(Parser *p);

/* ---- declarations.c ---- */

/* NULL if none comes next. */
TypeSpec *accept_type(Parser *p, bool is_implicit);
/* An intrinsic type, or a derived one by its bare name. */
TypeSpec *parse_type_name(Parser *p);
/* The same before `::`; NULL if there is none. */
TypeSpec *accept_type_prefix(Parser *p);
Attribute *accept_attribute(Parser *p);
List *parse_attributes(Parser *p);
Entity *parse_generic_name(Parser *p);
List *parse_entities(Parser *p, Entity *(*parse_item)(Parser *p));
Entity *parse_entity(Parser *p);
void parse_data_values(Parser *p, List *objects);
void declare(Parser *p, TypeSpec *spec, List *attributes, List *entities);
bool accept_declaration(Parser *p);

/* ---- specifications.c, actions.c, constructs.c and units.c: each is false if the statement is not its ----
 */

bool accept_specification(Parser *p);
/* A statement that only a type, an interface or an enumeration may hold. */
bool accept_member(Parser *p);
bool accept_assignment(Parser *p);
bool accept_action(Parser *p);
bool accept_construct(Parser *p);
bool accept_unit(Parser *p);
bool accept_unit_part(Parser *p);

/* ---- openmp.c ---- */

/* A directive, after its sentinel. */
void parse_openmp(Parser *p);

/* ---- nesting.c ---- */

Open *innermost(const Parser *p);
bool is_inside(const Parser *p, const char *keyword);
Statement *statement_new(Parser *p, StatementKind kind);
Statement *add_statement(Parser *p, StatementKind kind);
Open *open_construct(Parser *p, const char *keyword, Statement *statement);
ProgramUnit *open_unit(Parser *p, const char *keyword, UnitKind kind, const char *name);
/* Ends the innermost construct without an END statement. */
void close_construct(Parser *p);
bool accept_end(Parser *p);
/* Ends the loops that name this label as their last. */
void close_labelled_loops(Parser *p, int label);
void report_unclosed(Parser *p);

#endif
