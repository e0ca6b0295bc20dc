/* What the translation of expressions and assignments shares.
 *
 * An Array is a recipe for the element at a *position*, which counts from 0 in each dimension. Recipes nest,
 * so a whole statement becomes one loop nest, and memory is taken only where an element would otherwise be
 * computed twice or read after it is overwritten. A scalar among arrays is an Array of rank 0.
 *
 * Unlike the IR's builders, functions here copy the expressions that they take as const.
 */
#ifndef ADJOIN_FRONT_FORTRAN_TRANSLATE_VALUES_VALUES_H
#define ADJOIN_FRONT_FORTRAN_TRANSLATE_VALUES_VALUES_H

#include "front/fortran/translate/text.h"

#include <string.h>

typedef struct {
    Expr *at[MOST_DIMENSIONS];
    bool is_interior; /* clear of the margins of the array that it is in */
} Position;

/* Picks `first + stride * k`, where k is the position, or the element of `vector` there. */
typedef struct {
    Expr *first;
    Expr *stride; /* NULL for a single subscript */
    Array *vector;
    bool is_whole; /* the entire dimension, in order */
} Subscript;

/* What follows the ranked part of a designator: a component, or else a part of a complex. */
typedef struct {
    const Symbol *component;
    List *subscripts; /* of Expr; NULL unless the component is an array */
    bool is_imaginary;
} Selection;

typedef struct {
    const Storage *storage;
    Subscript subscripts[MOST_DIMENSIONS]; /* one for each dimension of the storage */
    List *selections;
} Section;

/* Memory that computing an element may read. */
typedef struct {
    const Array *array; /* has a designator */
    bool is_aligned;    /* only at the position of that element */
} Reading;

typedef Expr *ElementRecipe(Translator *t, const Array *array, const Position *position);

struct Array {
    const DataType *type;
    int rank;
    Expr *extent[MOST_DIMENSIONS]; /* may be negative, meaning none; NULL for the last of an assumed size */
    Expr *lower[MOST_DIMENSIONS];  /* NULL for 1 */
    Expr *origin[MOST_DIMENSIONS]; /* where a loop over it counts from; NULL for 1 */
    ElementRecipe *recipe;
    void *detail;           /* for the recipe */
    const Section *section; /* if its elements are places */
    const Node *designator; /* if it names a part of the program's own memory */
    Expr *presence;         /* as in Storage */
    List *readings;
    List *calls; /* of Node: the elemental calls that an element makes, and the implied DOs that it is in */
    bool is_costly; /* an element takes more than a load */
    /* How many elements at each end of the first dimension are special, as where a shift wraps around. */
    int low_margin, high_margin;
    bool is_transposed;
    bool is_disposable; /* what its elements own may be taken over */
};

/* ---- indices.c: integer arithmetic in its simplest form ---- */

Expr *index_constant(long long value);
Expr *index_add(const Expr *a, const Expr *b);
Expr *index_subtract(const Expr *a, const Expr *b);
Expr *index_multiply(const Expr *a, const Expr *b);
Expr *index_plus(const Expr *a, long long constant);
/* An OP_IMIN or OP_IMAX. */
Expr *index_extreme(Op op, const Expr *a, const Expr *b);
/* The extent, or 0 if that is negative. */
Expr *index_clamped(const Expr *extent);
/* The length of `first:last:stride`, which may come out negative. */
Expr *index_trips(const Expr *first, const Expr *last, const Expr *stride);
Expr *index_compare(Op op, const Expr *a, const Expr *b);
/* The one of `choices` that `index`, from 0, picks. */
Expr *index_choice(const Expr *index, Expr *const *choices, int count);
/* Whether `a - b` is a constant, and which. */
bool index_distance(const Expr *a, const Expr *b, long long *distance);
/* A lazy OP_AND or OP_OR, where `a` may be NULL. Takes over its operands. */
Expr *join_conditions(Op op, Expr *a, Expr *b);
Expr *is_not_null(const Expr *pointer);

/* ---- hoisting.c: evaluating once ---- */

/* A form of the scalar that is cheap, and that no store to an array changes. */
Expr *hoisted(Translator *t, Expr *value);
/* The same for an integer, keeping its arithmetic in sight, and for the subscripts of a place. */
Expr *steadied(Translator *t, Expr *integer);
Expr *steadied_place(Translator *t, Expr *place);
/* Copies that no statement changes. `has_pointers` says that a POINTER may be on the way. */
Expr *pinned(Translator *t, const Expr *integer, bool has_pointers);
Expr *pinned_place(Translator *t, const Expr *place, bool has_pointers);
/* A form of the value that is cheap to use twice. */
Expr *reusable(Translator *t, Expr *value);

/* ---- nests.c: emitting into inner blocks ---- */

typedef struct {
    Builder at;
    Block *cleanup;
} Nest;

Nest enter(Translator *t, Block *block);
void leave(Translator *t, Nest outer);
/* The body of a new branch; a NULL condition always holds. */
Nest enter_if(Translator *t, Expr *condition);
/* A block that runs when the current statement is done, before what was deferred earlier. */
Nest enter_deferred(Translator *t);
/* A loop over one dimension, which it sets in `position`. */
Nest enter_dimension(Translator *t, const Array *array, int dimension, const char *counter,
                     Position *position);
/* Loops over all elements. `reversed` has a bit for each dimension that runs backwards. */
Nest enter_elements(Translator *t, const Array *array, unsigned reversed, Position *position);

/* The index of an implied DO or a FORALL, with its bounds evaluated. */
typedef struct {
    const Symbol *variable;
    Expr *first, *stride, *trips;
    Storage *hidden; /* what its name means outside */
} LoopIndex;

LoopIndex *counter_of(Translator *t, const Node *control);
/* Makes its name stand for this value. `is_passed` says that it may be passed to a routine. */
void bind_counter(Translator *t, LoopIndex *counter, Expr *index, bool is_passed);
void unbind_counter(Translator *t, const LoopIndex *counter);
/* A loop in which it is bound. Sets `trip` to the trip's number, from 0. */
Nest enter_counter(Translator *t, LoopIndex *counter, bool is_passed, Expr **trip);
void leave_counter(Translator *t, const LoopIndex *counter, Nest outer);

/* A value with the statements that compute it, set aside to run only if it is needed. */
typedef struct {
    Block *block, *cleanup;
    Expr *value;
} Deferred;

Nest enter_aside(Translator *t);
Deferred leave_aside(Translator *t, Nest outer, Expr *value);
bool needs_statements(const Deferred *deferred);
Expr *choose(Translator *t, const DataType *type, Expr *condition, Deferred chosen, Deferred otherwise);

/* ---- nodes.c: questions about the tree ---- */

/* Whether it is an INTEGER, REAL, COMPLEX or LOGICAL. */
bool is_number(const DataType *type);
bool node_is_given(const Node *node);
/* Of a number. */
bool node_is_literal(const Node *node);
/* A name, or a subscript, substring or part of something. */
bool node_is_selection(const Node *node);
/* An argument of an intrinsic; NULL if it is left out. */
const Node *argument_at(const Node *call, int index);
bool node_is_intrinsic(const Node *node, const char *name);
typedef bool NodeTest(const Node *node, const void *context);
/* As node_has. */
bool statements_have(const List *statements, NodeTest *test, const void *context);
/* Tests for those: a call of any kind, and a use of a Symbol. */
bool node_is_call(const Node *node, const void *unused);
bool node_is_variable(const Node *node, const void *symbol);
bool node_equal(const Node *a, const Node *b);
bool node_is_allocatable(const Node *node);
bool node_is_pointer(const Node *node);
/* Whether the root applies element by element to its operands, which node_operands lists. */
bool node_is_elemental(const Node *node);
List *node_operands(const Node *node);

/* ---- overlap.c: what may be the same memory ---- */

bool may_overlap(const Node *a, const Node *b);
/* Whether evaluating the expression may look at any part of a designator. */
bool may_read(const Node *expression, const Node *designator);
/* The same for the body of a procedure that is called, apart from its arguments. */
bool callee_may_read(const Node *call, const Node *designator);
/* The same for what is evaluated to find where a designator is. */
bool subscripts_may_read(const Node *designator, const Node *other);
bool is_behind_pointer(const Node *designator);
/* A bit for each dimension whose loop must run that way. */
typedef struct {
    unsigned forward, reversed;
} Order;

/* Whether some order of the loops reads every element before it is stored to. */
bool find_safe_order(const Array *target, const Array *source, Order *order);

/* ---- origins.c ---- */

bool always_counts_from_one(const Symbol *variable);

/* ---- sections.c: designators ---- */

Expr *storage_element(const Storage *storage, Expr *const *subscripts);
/* The place of a scalar, or of a polymorphic one as its declared type. */
Expr *storage_scalar(const Storage *storage);
/* Of any rank. */
Array *whole_array(const Storage *storage);
Array *designate(Translator *t, const Node *designator);
/* Where a whole variable, component or function result is. */
Storage *whole_storage(Translator *t, const Node *node);
Array *pinned_section(Translator *t, const Array *array);
/* The pointer that is null if the node is an absent dummy; NULL if it cannot be one. */
Expr *presence_of(Translator *t, const Node *node);
/* Assigns a number to a place or to a part of a complex one. */
void emit_store(Translator *t, Expr *place, Expr *value);

/* ---- arrays.c: array expressions ---- */

/* The target of an assignment, in which its value may be built if that does not read it. */
typedef struct {
    const Node *target, *value;
    bool is_taken;
} Offer;

/* Its shape is yet to be filled in. */
Array *new_array(const DataType *type, int rank, ElementRecipe *recipe, void *detail);
void copy_dimension(Array *to, int dimension, const Array *from, int from_dimension);
void copy_shape(Array *to, const Array *from);
/* Notes that the elements of `array` are computed from those of `operand`, which may be NULL. */
void add_operand(Array *array, const Array *operand, bool is_aligned);
Array *scalar_array(const DataType *type, Expr *value);
Expr *element_at(Translator *t, const Array *array, const Position *position);
Expr *vector_element(Translator *t, const Array *vector, const Expr *index);
/* Whether the element of a mask, which may be NULL or absent, is true. NULL if it always is. */
Expr *mask_at(Translator *t, const Array *mask, const Position *position);
Expr *array_lower(const Array *array, int dimension);
Expr *array_size(const Array *array);
/* Of any rank. `offer` may be NULL. */
Array *translate_value(Translator *t, const Node *node, Offer *offer);
/* The same with a scalar number hoisted, and NULL for an argument that is left out. */
Array *translate_operand(Translator *t, const Node *node, Offer *offer);
/* A call of a subroutine too, whose elements are NULL. */
Array *elemental_array(Translator *t, const Node *node);
/* Memory with the shape of `like`, whose records are initialised and released. */
Array *temporary_like(Translator *t, const char *name, const DataType *type, const Array *like);
/* The same, unless the offer can be taken. */
Array *result_like(Translator *t, Offer *offer, const char *name, const Array *like);
/* A copy in a temporary. */
Array *evaluated(Translator *t, const Array *array, const char *name);
/* The array itself, unless its elements are costly. */
Array *cheapened(Translator *t, Array *array);
/* The first `count` elements of an integer vector, of Expr. */
List *vector_values(Translator *t, const Node *vector, int count);

/* ---- operators.c, elementals.c and inquiries.c: scalar operations ---- */

/* The operands of an elemental operation, which are evaluated when they are asked for. */
typedef struct {
    const Node *node;
    List *nodes;
    Array **arrays; /* NULL in a scalar expression */
    const Position *position;
} Operands;

/* NULL if it is left out. */
Expr *operand_value(Translator *t, const Operands *operands, int index);
Deferred operand_aside(Translator *t, const Operands *operands, int index);
/* Whether a condition may be there to keep something from being evaluated. */
bool is_guard(const Node *condition);
Expr *apply_elemental(Translator *t, const Operands *operands);
const Type *logical_type(Translator *t);
Expr *values_equal(Expr *a, Expr *b);
/* The greatest number of a type, as HUGE gives it. */
Expr *greatest_number(const Type *type);
bool has_elemental_form(const Node *intrinsic);
Expr *apply_intrinsic(Translator *t, const Operands *operands);
Expr *modulo_of(Translator *t, Expr *a, Expr *p);
Expr *complex_of(const Type *type, Expr *real, Expr *imaginary);

typedef struct {
    int digits;
    long double tiny, huge, epsilon;
} RealModel;

RealModel real_model(const Type *real);
long double rounded_to(const Type *real, long double number);
/* NULL if it is no inquiry that has a form. */
Array *translate_inquiry(Translator *t, const Node *intrinsic);
/* A scalar argument that may be left out or absent. */
Expr *value_or(Translator *t, const Node *node, Expr *otherwise);
/* A DIM argument, counting from 0; the first if there is none. */
Expr *dimension_argument(Translator *t, const Node *node);

/* ---- reductions.c, products.c, rearrangements.c and constructors.c ---- */

/* These give NULL for an intrinsic that is not theirs. */
Array *translate_reduction(Translator *t, const Node *intrinsic, Offer *offer);
Array *translate_product(Translator *t, const Node *intrinsic, Offer *offer);
Array *translate_rearrangement(Translator *t, const Node *intrinsic, Offer *offer);
/* The position in an array of this rank that has `inserted` in `dimension`, and `others` elsewhere. */
Position position_with(const Position *others, int rank, const Expr *dimension, const Expr *inserted);
Position position_without(const Position *position, int rank, const Expr *dimension);
/* Whether it is a constant so small that the order of loops hardly matters. */
bool is_short(const Expr *extent);
/* The number of elements before this one. */
Expr *linear_index(const Array *array, const Position *position);
/* Has a shape, but no elements. */
Array *vector_shape(const DataType *type, Expr *extent);
/* Copies the elements, in their order, to a vector from position `first` on. */
void emit_flat_copy(Translator *t, const Array *vector, const Expr *first, const Array *source);
/* The elements of a vector, in the shape of another array. */
Array *refolded(const Array *vector, const Array *shape);
/* A count that starts at 0. */
Var *new_cursor(Translator *t, const char *name);
void advance_cursor(Translator *t, Var *cursor, const Expr *step);
/* The rank-1 array of these values, of Expr. */
Array *listed_array(const DataType *type, List *values);
Array *translate_constructor(Translator *t, const Node *constructor, Offer *offer);
Array *translate_structure(Translator *t, const Node *constructor, Offer *offer);
/* Builds it in a record whose owners are empty. */
void emit_structure(Translator *t, const Expr *record, const Node *constructor);

/* ---- records.c: what derived types do by themselves ---- */

typedef enum {
    COPY_ASSIGN,  /* as intrinsic assignment, which calls the defined assignments of components */
    COPY_DEFINED, /* as such a component */
    COPY_CLONE,   /* as SOURCE= */
    COPY_MOVE,    /* takes over what the source owns */
} CopyKind;

/* Of Symbol: those of its ancestors first, without the parents themselves. */
List *constructor_components(const Symbol *derived);
bool has_owners(const DataType *type);
/* Whether a component, at any depth, has a defined assignment. */
bool has_defined_parts(const DataType *type);
/* Whether a copy is more than a copy of bytes. */
bool has_deep_copy(const DataType *type);
/* `to` has been initialised, and shares no owner with `from`. */
void emit_copy(Translator *t, const DataType *type, Expr *to, Expr *from, CopyKind kind);
void emit_array_copy(Translator *t, const Array *to, const Array *from, CopyKind kind);
/* Gives a component what it has when a constructor leaves it out. */
void emit_initial_value(Translator *t, const Storage *storage, const Symbol *component);
/* As emit_definition, for a character or a foreign value. */
void emit_text_definition(Translator *t, const Storage *storage, bool is_allocatable, const Node *value);
/* Initialises each element that is a record. */
void initialise_elements(Translator *t, const Array *array);
/* Empties the owners in each element. */
void release_owners(Translator *t, const Array *array);

/* ---- dynamic.c: polymorphic objects ---- */

const DataType *exact_type(const Symbol *derived);
/* The type and its descendants, but for abstract ones. Of Symbol. */
List *concrete_types(const Symbol *derived);
/* The polymorphic pointer that has an array's dynamic type; NULL if that is its declared one. */
Expr *dynamic_pointer(Translator *t, const Array *array);
/* Calls `emitter` in a branch for each dynamic type that passes `test`, which may be NULL, with the array as
 * one of that type. */
typedef void TypeEmitter(Translator *t, const Array *array, void *context);
void emit_for_dynamic_types(Translator *t, const Array *array, bool (*test)(const DataType *),
                            TypeEmitter *emitter, void *context);
/* A polymorphic array as one of a type that it is known to be, through a new pointer. `name` may be NULL. */
Array *array_as(Translator *t, const Array *array, const DataType *type, const char *name);
Expr *ancestor_part(Expr *place, const Record *ancestor);
/* OP_IS_TYPE or OP_EXTENDS, between two dynamic types. */
Expr *compare_types(Translator *t, Op op, const Array *array, const Array *mold);
/* A pointer to the same object, as a pointer of another class. */
Expr *convert_pointer(const Type *type, Expr *pointer);

/* ---- allocate.c, assign.c, pointers.c, where.c and forall.c: statements ---- */

/* Allocates `holder` with the dynamic type of `source` and the bounds of `shape`, and copies into it. */
void emit_allocation_from(Translator *t, const Storage *holder, const Array *shape, const Array *source,
                          CopyKind kind);
void allocate_initialised(Translator *t, const Storage *holder, const Array *shape, const DataType *type);
/* The bounds that follow an object of an ALLOCATE, or the pointer of a pointer assignment. */
Array *written_bounds(Translator *t, const Node *subscripted);
/* An empty local owner. */
Expr *new_owner(Translator *t, const char *name, const Type *pointer);
/* Gives an allocatable of a plain type this shape, unless it has it. */
void emit_reallocation(Translator *t, const Storage *holder, const Array *shape);
void translate_allocate(Translator *t, const Statement *statement);
void translate_deallocate(Translator *t, const Statement *statement);
void translate_move_alloc(Translator *t, const Node *call);

/* What an assignment to the designator stores in. */
Array *stored_section(Translator *t, const Node *designator);
/* The same, reallocated if need be to the shape of `like`. */
Array *assignment_target(Translator *t, const Node *designator, const Array *like);
/* Assigns the elements that pass the mask, which may be NULL. */
void emit_assignment(Translator *t, const Array *target, Array *source, const Array *mask);
/* Assigns to a component of a new record. */
void emit_definition(Translator *t, const Storage *storage, const Symbol *component, const Node *value);
void emit_elemental_call(Translator *t, const Node *call, const Array *mask);

void translate_pointer_assignment(Translator *t, const Statement *statement);
/* A described pointer to the array where it is, with lower bounds of 1; NULL if there can be none. */
Expr *describe_in_place(const Array *array);
/* A bare pointer to the first element where it is; NULL likewise. */
Expr *first_element_address(const Array *array);
/* Of an array that has a section. */
bool has_vector_subscript(const Array *array);
/* Whether it is known not to be contiguous. */
bool is_scattered(const Array *array);
bool is_known_contiguous(const Array *array);
/* The statement, and those inside it at any depth. */
List *statements_within(const Statement *statement);
void translate_where(Translator *t, const Statement *statement);
void translate_forall(Translator *t, const Statement *statement);

#endif
