/* What the parts of the procedure printer share.
 *
 * A scoping unit is printed from the inside out: spelling a statement notes what it mentions, and the
 * declarations and USE statements follow from that. Variables are in lower case and all else in upper, so a
 * statement's own text shows which intrinsics it needs. Where a variable turns out to hide one, the unit is
 * printed again with that name reserved.
 */
#ifndef ADJOIN_PRINT_FORTRAN_PROCEDURE_PRINTER_H
#define ADJOIN_PRINT_FORTRAN_PROCEDURE_PRINTER_H

#include "print/fortran/procedure/procedure.h"

typedef struct Printer Printer;
struct Printer {
    FortranPage *page;        /* where put_code writes */
    Support *support;         /* NULL where no statement is printed */
    const Function *function; /* NULL outside a procedure */
    const Module *module;     /* whose entities need no USE */
    Printer *host;            /* of an interface body in a procedure */
    bool is_interface;
    DefaultKinds kinds;

    /* Names. The first two are keyed by text in lower case. */
    Map *reserved; /* kept from one attempt to the next */
    Map *taken;    /* to the name as it is printed */
    Map *names;    /* an entity to its name */
    Map *keyed;    /* the same for what has only a text to tell it by */
    bool must_retry;
    bool sees_unknown_names; /* it uses all of a module without source, so its own names get an underscore */

    /* What has been mentioned, in order. */
    List *uses;      /* of Use */
    List *imports;   /* of strings: the host's names that an interface body needs */
    List *records;   /* to define here */
    List *globals;   /* to declare here: saved locals, and a member of each COMMON block */
    List *externals; /* of Function */
    List *models;    /* of Function: abstract interfaces */
    List *locals;    /* of Var */
    Map *allocated;  /* the set of locals that their declaration allocates */
    FortranPage *constants, *helpers;

    const Var *result; /* the variable that is the function's result; may be NULL */
    Map *constructs;   /* a Stmt to its Construct */
    List *loops;       /* of Stmt: those around the current statement */
    int labels;
    bool is_in_simd;
    List *
        privates; /* of strings: the names that the threads of the current loop each have; NULL outside one */
};

typedef struct {
    const char *module;
    const char *name, *local; /* NULL for all of its names */
    bool is_intrinsic;
    bool is_conditional; /* only statements for OpenMP need it */
} Use;

/* ---- names.c ---- */

const char *upper(const char *text);
/* Returns a legal name like `wish` that nothing else has, in the case given. */
const char *claim_name(Printer *p, const char *wish);
/* For a name that cannot be changed. */
const char *claim_exactly(Printer *p, const char *name);
void reserve_words(Printer *p, const char *verbatim_text);
void add_use(Printer *p, Use use);
void add_imports(Printer *p, const List *imports);
/* The name here of something in a module. */
const char *module_entity(Printer *p, const void *entity, const Module *module, const char *name);
const char *name_of_variable(Printer *p, const Var *var);
const char *name_of_function(Printer *p, const Function *function);
const char *name_of_record(Printer *p, const Record *record);
const char *name_of_field(const Field *field);
/* Prints a statement, and notes the intrinsic names in it. */
void put_code(Printer *p, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for several lines, each indented one level for each blank that it starts with. */
void put_lines(Printer *p, const char *text);
/* Makes `page` the one that put_code writes to, and returns the one that was. */
FortranPage *write_to(Printer *p, FortranPage *page);
/* Strings, with commas between. */
const char *joined(const List *texts);
void print_uses(Printer *p);

/* ---- types.c ---- */

int kind_of(const Type *type);
/* Whether a number or logical is spelt with no kind. */
bool has_default_kind(const Printer *p, const Type *type);
/* Of one element of an array, or of what a pointer leads to. */
const char *type_text(Printer *p, const Type *type);
const char *pointee_text(Printer *p, const Type *pointer);
/* `(:,:)`, or nothing for rank 0. */
const char *deferred_shape(int rank);
/* The dimensions of a flat array or pointer, those of arrays inside it first. */
Layout full_layout(const Type *type, const List *shape);
/* `lower:upper` for each dimension. */
const char *bounds_text(Printer *p, const Layout *layout);
/* Whether it is declared BIND(C). */
bool is_bound_to_c(const Record *record);
/* A union is an array of integers of this size, which gives it its alignment. */
int union_word(const Record *record);
/* The derived type whose one component, `p`, is this POINTER or ALLOCATABLE. */
const Type *box_of(Printer *p, const Type *holder);

typedef struct {
    const char *head; /* the type and attributes */
    const char *shape;
} Declaration;
Declaration declaration_of(Printer *p, const Var *var);

/* ---- constants.c ---- */

const char *integer_text(const Printer *p, const Type *type, long long integer);
/* With its sign, if it has one. */
const char *constant_text(Printer *p, const Expr *constant);
/* `is_c` adds a NUL. */
const char *string_text(const Expr *string, bool is_c, int *length);
/* What follows a static variable's name and shape. DATA statements go to `data`. */
const char *initialiser_text(Printer *p, const Var *var, FortranPage *data);

/* ---- expressions.c and operations.c ---- */

typedef enum {
    LEVEL_EQV,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER,
    LEVEL_PRIMARY
} Level;
typedef struct {
    const char *text;
    Level level; /* of its outermost operator */
} Phrase;

/* In parentheses if it binds less tightly than `level`. */
const char *at_level(Phrase phrase, Level level);
/* A number or record, or a LOGICAL of its own kind if its type is one. */
Phrase value_phrase(Printer *p, const Expr *value);
/* A LOGICAL of any kind. */
Phrase condition_phrase(Printer *p, const Expr *condition);
const char *value_text(Printer *p, const Expr *value);
/* Where any kind of the same type will do, or any number that converts exactly as the IR does. */
Phrase loose_phrase(Printer *p, const Expr *value);
const char *loose_text(Printer *p, const Expr *value);
Phrase conversion_phrase(Printer *p, const Type *type, const Expr *operand);
/* `text` is NULL if the operation is not one of these. */
/* `formula` on `a` and `k`, for an operation on `a` and `1 << k`; with no text for any other. */
Phrase bit_phrase(Printer *p, const char *formula, const Expr *operation);
Phrase math_phrase(Printer *p, const Expr *operation);
Phrase classification_phrase(Printer *p, const Expr *operation);
Phrase unsigned_phrase(Printer *p, const Expr *operation);
bool is_size(const Type *type);

/* ---- designators.c ---- */

const char *place_text(Printer *p, const Expr *place);
/* What a designator leads to. */
const char *target_text(Printer *p, const Expr *designator);
const char *address_text(Printer *p, const Expr *pointer);
Phrase pointer_test_phrase(Printer *p, const Expr *comparison);
void print_pointer_assignment(Printer *p, const Expr *target, const Expr *value);
/* Aims a pointer at an address, which is text. */
void print_aiming(Printer *p, const Expr *target, const char *address, const List *extents);

/* ---- helpers.c: each returns the name of an internal procedure, which it defines on first use ---- */

/* A function from an object, or an array if `is_array`, that is no TARGET to its address. */
const char *address_helper(Printer *p, const Type *element, bool is_array);
/* The same for a polymorphic object, which C_LOC does not take. */
const char *class_address_helper(Printer *p, const Type *pointer);
/* A function from C_FUNPTR to C_PTR. Given a constant, TRANSFER would have gfortran put it in a section that
 * can't be relocated. */
const char *procedure_address_helper(Printer *p);
/* A function from a POINTER or ALLOCATABLE to the address of its box. */
const char *holder_address_helper(Printer *p, const Type *holder);
/* A subroutine that aims a pointer at what is no TARGET. */
const char *aiming_helper(Printer *p, const Type *pointer);
/* A function for OP_STRONG_MUL or OP_STRONG_DIV. */
const char *strong_helper(Printer *p, Op op, const Type *type);
/* C_F_POINTER, for arrays that are not interoperable. */
const char *view_helper(Printer *p, const Type *element, int rank);
/* A subroutine that stores an array in a sequence of elements. */
const char *storing_helper(Printer *p, const Type *element, int rank);

/* ---- statements.c and calls.c ---- */

void name_locals(Printer *p, const Block *body);
void print_block(Printer *p, const Block *block);
void print_call_statement(Printer *p, const Stmt *call);
/* The name of the function's result. */
const char *result_name(Printer *p);
const char *verbatim_helper(Printer *p, const Verbatim *verbatim);

/* ---- units.c ---- */

/* `file` gives the default kinds, and may be NULL. */
Printer *printer_new(FortranPage *page, const SourceFile *file, Map *reserved);
void print_interface_body(FortranPage *page, Printer *host, const Function *function, const Module *within);
/* A function with the interface of one that is written in C, under a name of Fortran's. */
const Function *c_model(const Function *function, const char *name, const char *label);

/* ---- support.c: each returns the name here ---- */

const char *support_entity(Printer *p, const char *name);
const char *support_routine(Printer *p, const Function *c_routine);
/* A function for 64-bit unsigned integers: SUM, DIFFERENCE, PRODUCT, QUOTIENT, REMAINDER or REAL. */
const char *support_unsigned(Printer *p, const char *operation);
/* What a routine in C is linked by. */
const char *support_label(const Printer *p, const char *name);
const char *support_sum(Printer *p);
/* ADJOIN_KEEP, with room for a pointer of this rank. */
const char *support_keeping(Printer *p, int rank);

#endif
