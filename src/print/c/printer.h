/* What the parts of the C printer share.
 *
 * A unit is printed twice. The first text is thrown away: printing it finds what is mentioned and where each
 * local is in scope, which settles the headers and the names. So no part has to predict what another prints.
 */
#ifndef ADJOIN_PRINT_C_PRINTER_H
#define ADJOIN_PRINT_C_PRINTER_H

#include "ir/unit.h"
#include "print/c/names.h"
#include "print/c/page.h"
#include "print/c/print.h"
#include "print/c/usage.h"
#include "print/print.h"

#define SPLITS_LOOPS "defined __GNUC__ && __GNUC__ >= 12 && defined __OPTIMIZE__"

/* A function that is defined or declared. */
typedef struct {
    const Function *function;
    Usage *usage;
    Frame *frame;
    List *statics;       /* of Var: the static locals that it holds */
    Map *declared_types; /* of the variables that lose a `const` */
} Routine;

/* A list without repeats. */
typedef struct {
    List *items;
    Map *seen;
} Roll;

/* What the text printed so far needs above it. */
typedef struct {
    Roll types;     /* of Type, one for each record, enumeration and alias */
    Roll functions; /* mentioned before any definition */
    Roll globals;   /* likewise */
    Roll macros;    /* the directives that supply those that a header may lack */
    Map *defined;   /* the functions and globals whose definitions have begun */
    bool has_simd, has_rows, has_short_rows, has_threads, has_unused, has_variable_length;
} Needs;

typedef struct {
    const Unit *unit;
    bool is_cxx;
    Page *page;
    Names *names;
    Needs needs;

    Map *definitions;   /* the unit's functions and globals */
    Map *routines;      /* of each Function */
    Map *facade_frames; /* of each Facade */
    Map *homes;         /* the Function of each static local that is not hoisted */
    Map *used;          /* the functions and globals that something else mentions */
    Map *foreseen;      /* the globals that are mentioned before their definitions */
    Map *type_names;    /* the Alias of each record or enumeration that has no tag */
    Map *library_types; /* by name, the Type of each library function that is called */
    Map *undefined;     /* the macros that the prologue removes */
    bool is_in_prologue[HEADER_COUNT];
    bool is_barred[HEADER_COUNT]; /* it would clash with a linkable name */
    bool has_generic_math;        /* from tgmath.h */

    const Supplement *header; /* to print in place of definitions; may be NULL */
    Routine *routine;         /* being printed; NULL at file scope */
    const Stmt *held_call;    /* to print in place of its target: see is_call_used_at_once */
} Printer;

/* How tightly the context of an expression binds. */
typedef enum {
    BINDS_ANY,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_POSTFIX,
} Binding;

static inline void roll_add(Roll *roll, const void *key, const void *item)
{
    if (map_add(roll->seen, key))
        list_add(roll->items, item);
}

/* headers.c */
void read_prologue(Printer *printer);
void choose_headers(Printer *printer);
void print_headers(Printer *printer);
/* Notes a call of a library function, and returns its name. */
const char *library_function(Printer *printer, const char *name, const Type *type);
/* A macro of a standard header, or the compiler's own equivalent where it is not available. */
const char *library_macro(Printer *printer, const char *name, const char *equivalent);
/* Notes a use of a macro that its header does not always define. `rest` follows the name in its definition.
 */
void define_if_missing(Printer *printer, const char *name, const char *rest);

/* types.c */
/* A declarator is printed in two parts, around the name. */
void print_before_name(Printer *printer, const Type *type);
void print_after_name(Printer *printer, const Type *type);
void print_declarator(Printer *printer, const Type *type, const char *name);
void print_type(Printer *printer, const Type *type);
void print_qualifiers(Printer *printer, unsigned qualifiers);
void print_alignment(Printer *printer, int alignment);
/* Asks for the definition of the record, enumeration or alias that a type is. */
void need_type(Printer *printer, const Type *type);
/* Whether it is an enumeration that is printed as its integer type, as C++ needs for arithmetic. */
bool is_erased(const Printer *printer, const Enumeration *enumeration);
/* The record or enumeration that a type is spelt with, or NULL. */
const void *tagged_entity(const Type *type);
const char *tag_name(Printer *printer, const Type *type);
const char *alias_name(Printer *printer, const Alias *alias);
const char *enumerator_name(Printer *printer, const Enumerator *enumerator);
const char *field_name(const Printer *printer, const Field *field);
const Type *without_const(const Type *type);
/* Without qualifiers, or any name that the source gave it. */
const Type *plain_type(const Type *arithmetic);
const Type *field_type(const Field *field);

/* definitions.c */
void print_type_definitions(Printer *printer);

/* constants.c */
void print_constant(Printer *printer, const Expr *constant, Binding context);
/* The same number in the type that its plainest text has; the constant itself if that is its own. */
const Expr *plainest_constant(const Expr *constant);
/* The magnitude of a negative constant, or NULL. */
const Expr *negative_constant_magnitude(const Expr *expr);

/* conversions.c: each returns the expression to print, with the casts that its context needs and no more. */
const Expr *as_assigned(const Printer *printer, const Type *type, const Expr *value);
/* The same between braces, where C++ forbids narrowing. */
const Expr *as_listed(const Printer *printer, const Type *type, const Expr *value);
const Expr *as_promoted(const Expr *operand);
const Expr *as_variadic(const Expr *argument);
const Expr *as_index(const Expr *index);
const Expr *as_condition(const Expr *condition);
const Expr *as_cast(const Printer *printer, const Type *type, const Expr *operand);
/* A constant that is too wide for a bit-field is cut to what the field would keep. */
const Expr *as_stored(const Field *field, const Expr *value);
/* For an operand that undergoes the usual arithmetic conversions with `other`. */
const Expr *as_partner(const Expr *operand, const Expr *other);
/* For the operands of a comparison or a pointer difference, or the arms of a selection. */
void as_matched(const Printer *printer, const Expr **a, const Expr **b);
const Expr *cast(const Type *type, const Expr *value);
/* The type that C gives to the printed expression, qualifiers included. */
const Type *printed_type(const Printer *printer, const Expr *expr);
bool is_assignable(const Printer *printer, const Type *to, const Type *from);
/* A bit-field as the int that C promotes it to; anything else unchanged. */
const Expr *promoted_bit_field(const Expr *expr);

/* expressions.c */
/* Text with the expression's value and, after C's integer promotions, its type. */
void print_expr(Printer *printer, const Expr *expr, Binding context);
void print_place(Printer *printer, const Expr *place, Binding context);
void print_cast(Printer *printer, const Type *type);
/* Opens a parenthesis if the context binds more tightly than the expression; pass the result to the other. */
bool parenthesis_open(Printer *printer, Binding own, Binding context);
void parenthesis_close(Printer *printer, bool is_open);
/* NULL if the operation is no binary operator. */
const char *operator_text(Op op);
/* What is negated, if the expression is a negation or a negative constant; else NULL. */
const Expr *negated_operand(const Expr *expr);

/* calls.c */
void print_call(Printer *printer, const Stmt *call, Binding context);
void print_math(Printer *printer, const Expr *expr);

/* initialisers.c */
void print_initialiser(Printer *printer, const Type *type, const Expr *value);
void print_compound_literal(Printer *printer, const Expr *aggregate);
void print_array_assignment(Printer *printer, const Expr *target, const Expr *aggregate);

/* assignments.c */
/* An assignment or call, without its semicolon. */
void print_effect(Printer *printer, const Stmt *stmt);
/* `initial` is the assignment or call that is merged into the declaration, or NULL. */
void print_local(Printer *printer, const Stmt *declare, const Stmt *initial, bool is_first);
/* Keeps compilers from warning about a variable that is never read. */
void print_use_if_unread(Printer *printer, const Var *var);
Rank rank_of(const Var *var);

/* statements.c */
void print_body(Printer *printer);

/* functions.c */
Routine *routine_of(Printer *printer, const Function *function);
const char *function_name(Printer *printer, const Function *function);
/* Whether a parameter is a plain pointer in the IR but has rows of variable length in the signature. */
bool has_rows(const Printer *printer, const Function *function, int position);
void print_prototype(Printer *printer, const Function *function);
void print_function(Printer *printer, const Function *function);

/* globals.c */
void find_homes(Printer *printer);
const char *variable_name(Printer *printer, const Var *var);
void print_global_declaration(Printer *printer, const Var *var);
void print_global(Printer *printer, const Var *var);
/* `static`, for what is private and defined here, marked if nothing uses it. */
void print_linkage(Printer *printer, const void *entity, bool is_private);

/* facades.c */
bool has_facade(const Printer *printer, const Function *function);
void print_facades(Printer *printer);

/* cxx.c */
void claim_cxx_names(Printer *printer);
/* Whether C++ can have this line of the prologue. */
bool suits_cxx(const Printer *printer, const char *line);
const char *scope_name(const Printer *printer);
void print_scope_start(Printer *printer);
void print_scope_end(Printer *printer);
/* The linker's name for something linkable, where C++ must be told it by an asm label; else NULL. */
const char *function_label(const Printer *printer, const Function *function);
const char *global_label(const Printer *printer, const Var *var);
/* Does nothing with NULL. */
void print_asm_label(Printer *printer, const char *label);
/* A variable of the source that the unit is attached to. */
void print_users_global(Printer *printer, const Var *var);

#endif
