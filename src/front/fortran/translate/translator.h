/* What the parts of the translation share.
 *
 * Array expressions become loops, and everything that Fortran does by itself (copying in and out,
 * reallocating, initialising, deallocating) becomes statements. Data is represented so:
 *
 *   LOGICAL                        TYPE_BOOL of its kind's size
 *   CHARACTER, DATA_FOREIGN        a verbatim opaque type, which only verbatim text works on
 *   array of declared shape        a flat array, or a bare pointer for a dummy, with Bounds
 *   assumed shape, CLASS dummy     a described pointer
 *   other dummy                    a pointer to a single element; by value if it is a scalar number that
 *                                  nothing writes, and no pointer or unknown caller sees the procedure
 *   POINTER                        a described pointer, or a bare one to a single element
 *   ALLOCATABLE                    the same, contiguous, and an owner unless it is a local that is not shared
 *   POINTER or ALLOCATABLE dummy   a pointer to one of those
 *
 * A dummy's pointer is restrict unless it is a TARGET, and leads to const if it is INTENT(IN).
 */
#ifndef ADJOIN_FRONT_FORTRAN_TRANSLATE_TRANSLATOR_H
#define ADJOIN_FRONT_FORTRAN_TRANSLATE_TRANSLATOR_H

#include "front/fortran/meaning/symbols.h"
#include "ir/allocation.h"
#include "ir/arrays.h"

/* One procedure's translation. Every function below emits at `at`. */
typedef struct {
    const Meaning *meaning;
    struct Globals *globals; /* what all procedures share */
    Scope *scope;
    Function *function;
    Builder at;
    /* Runs when the current statement is done, last added first: copying back, and releasing. Code that
     * evaluates something in an inner block brackets it with open_cleanup and close_cleanup. */
    Block *cleanup;
    Map *storage;      /* Symbol to Storage */
    Map *associations; /* the Symbol of an associate name that is an array, to its Array */
    struct Control *control;
} Translator;

/* Where a variable or a function's result is. Its expressions keep their values for as long as it lives, and
 * are copied for each use. */
typedef struct {
    const DataType *type;
    int rank;
    /* A scalar's place; or an array place or bare pointer that holds a flat array; or NULL. */
    Expr *place;
    /* Otherwise, the described pointer or the place of the POINTER or ALLOCATABLE that leads to it. */
    Expr *pointer;
    Expr *first; /* the index in `place` of the first element; NULL for 0 */
    /* Of a flat array, where an assumed size has no last extent; an extent may be negative, meaning none. Of
     * an assumed shape, only the lower bounds. */
    Expr *lower[MOST_DIMENSIONS], *extent[MOST_DIMENSIONS];
    Expr *presence; /* the pointer that is null when an optional dummy is absent; else NULL */
} Storage;

/* An array-valued expression whose scalar parts have been evaluated, and whose elements are yet to be. */
typedef struct Array Array;

/* ---- Procedures, variables, control and calls ---- */

/* Makes the procedure unreadable. Translation goes on, with any value in place of the missing one. */
void refuse(Translator *t, Span span, const char *remedy, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Of one element. */
/* The first of the sequence or interoperable types that are declared as this one is. */
const Symbol *first_alike(const Symbol *derived);
const Type *element_type(Translator *t, const DataType *type);
const Field *field_of(Translator *t, const Symbol *component);
Storage *storage_of(Translator *t, const Symbol *variable);
/* The same for a component of a record place. */
Storage *component_storage(Translator *t, Expr *record, const Symbol *component);
/* An undefined variable with lower bounds of 1, which lasts until the cleanup. `extents` is of Expr. */
Storage *new_temporary(Translator *t, const char *name, const DataType *type, const List *extents);
/* A constant flat array or record, from a List of Initial, as the place of a private global. */
Expr *constant_global(Translator *t, const char *name, const Type *type, const List *initial);

/* Lists a generated function in the program, private and beside the procedure. */
void add_helper(Translator *t, Function *helper);

/* Returns the outer cleanup, for close_cleanup, which emits the inner one. */
Block *open_cleanup(Translator *t);
void close_cleanup(Translator *t, Block *outer);

Expr *procedure_address(Translator *t, const Node *procedure);
/* A NODE_CALL that is not elemental over arrays. NULL for a subroutine. The caller may take over what the
 * result owns. */
Storage *translate_call(Translator *t, const Node *call);
/* Of a function whose result has an explicit shape, which it writes from this bare pointer on. */
void translate_call_into(Translator *t, const Node *call, Expr *room);
/* One element's call of an elemental procedure. `elements` has a place or value for each argument that is
 * not absent. */
Storage *translate_element_call(Translator *t, const Node *call, Expr *const *elements);

/* ---- Expressions, arrays and assignments ---- */

/* The value of a scalar; for a record or a character, a place. */
Expr *translate_scalar(Translator *t, const Node *node);
/* As translate_scalar, where a value from a module without source is taken as an integer. */
Expr *translate_integer(Translator *t, const Node *node);
Expr *translate_place(Translator *t, const Node *scalar_designator);
/* The place of a POINTER or ALLOCATABLE itself. */
Expr *translate_holder(Translator *t, const Node *designator);
/* A pointer to a scalar, polymorphic if the scalar is. A value goes in a temporary. */
Expr *translate_reference(Translator *t, const Node *scalar);
Expr *place_reference(Translator *t, Expr *place, const DataType *type);

Array *translate_array(Translator *t, const Node *node);
Expr *array_extent(const Array *array, int dimension);
/* Calls `emitter` inside loops over the elements, in their order, with a place if the array has places. */
typedef void ElementEmitter(Translator *t, Expr *element, void *context);
void emit_for_elements(Translator *t, const Array *array, ElementEmitter *emitter, void *context);

/* An array as an argument: a bare pointer to contiguous elements, or a described one with lower bounds of 1.
 * It is copied in and out, as far as `intent` needs, only if it cannot be passed where it is. */
Expr *pass_flat(Translator *t, const Node *actual, Intent intent);
Expr *pass_described(Translator *t, const Node *actual, Intent intent, bool must_be_contiguous);
/* What a pointer assignment from this target gives: with the target's own bounds, and never a copy. */
Expr *translate_target(Translator *t, const Node *target, const Type *pointer);

/* Translates a call of C_F_POINTER on an address that can be followed. False for any other call. */
bool translate_c_f_pointer(Translator *t, const Node *call);
/* An intrinsic that takes or gives a DATA_ADDRESS; NULL for any other node. */
Array *translate_address(Translator *t, const Node *node);
/* False unless it is a STATEMENT_POINT by which adjoin's output puts off a deallocation. */
bool translate_keeping(Translator *t, const Statement *statement);
/* Gives an associate name its meaning. */
void translate_association(Translator *t, const Symbol *name);
/* STATEMENT_ASSIGN, _POINT, _WHERE, _FORALL, _ALLOCATE, _DEALLOCATE or _NULLIFY; or a STATEMENT_CALL that is
 * elemental over arrays, or of an intrinsic that moves data, such as move_alloc. False for any other. */
bool translate_data_statement(Translator *t, const Statement *statement);
/* Default initialisation, with owners empty; and emptying every owner, innermost first. `allocatable` says
 * that the storage itself is one. */
void emit_initialisation(Translator *t, const Storage *storage, bool is_allocatable);
void emit_release(Translator *t, const Storage *storage, bool is_allocatable);

/* ---- Verbatim text: characters, input and output, and what has no source ---- */

/* Before a procedure is translated, types what it takes from modules without source, where it can. */
void type_foreign_values(Translator *t);
/* Whether only text can evaluate the root of this expression. */
bool needs_text(const Node *node);
/* Its value, as a variable of this type, or of its own where `type` is NULL. */
Storage *translate_text(Translator *t, const Node *node, const DataType *type);
/* A pointer to a character or foreign scalar, for a dummy. */
Expr *pass_text(Translator *t, const Node *actual, Intent intent);
/* Assigns one place of a verbatim type to another. */
void emit_text_copy(Translator *t, Expr *to, Expr *from);
/* Refuses to define or call a procedure whose strings cannot be declared as it declares them. */
void check_string_dummies(Translator *t, const Symbol *procedure);
/* Gives a local character its computed length. */
void emit_text_length(Translator *t, const Symbol *variable);
/* Whether a character selector matches a STATEMENT_CASE. */
Expr *translate_text_case(Translator *t, const Node *selector, const Statement *branch);
/* STATEMENT_IO or _STOP; a call of an intrinsic or foreign subroutine; or an assignment or allocation of
 * characters or foreign values. False for any other. Comes before translate_data_statement. */
bool translate_text_statement(Translator *t, const Statement *statement);
/* Jumps to a label of the source. */
void emit_goto(Translator *t, int label);

#endif
