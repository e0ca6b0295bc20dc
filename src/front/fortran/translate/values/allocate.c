/* ALLOCATE, DEALLOCATE, MOVE_ALLOC, and the allocation that an assignment does by itself. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"

/* What gfortran gives STAT= for an object that is allocated already, or not yet. */
enum { STAT_ALLOCATED = 5014, STAT_UNALLOCATED = 1 };

static void allocate_as(Translator *t, const Storage *holder, const Array *shape, const DataType *type)
{
    List *bounds = list_new();
    for (int d = 0; d < holder->rank; d++) {
        list_add(bounds, array_lower(shape, d));
        list_add(bounds, index_plus(index_add(array_lower(shape, d), shape->extent[d]), -1));
    }
    emit_allocate(&t->at, expr_copy(holder->pointer), element_type(t, type), bounds);
}

/* The contents of what has just been allocated as this type. */
static Array *fresh_contents(Translator *t, const Storage *holder, const Array *shape, const DataType *type)
{
    Array *contents = whole_array(holder);
    for (int d = 0; d < holder->rank; d++)
        if (shape->extent[d]->kind == EXPR_INTEGER)
            contents->extent[d] = shape->extent[d];
    return holder->type->is_polymorphic ? array_as(t, contents, type, "fresh") : contents;
}

void allocate_initialised(Translator *t, const Storage *holder, const Array *shape, const DataType *type)
{
    allocate_as(t, holder, shape, type);
    if (needs_initialisation(type))
        initialise_elements(t, fresh_contents(t, holder, shape, type));
}

typedef struct {
    const Storage *holder;
    const Array *shape;
    CopyKind kind;
    bool is_mold;
} Sourcing;

static void allocate_from(Translator *t, const Array *source, void *context)
{
    const Sourcing *sourcing = context;
    const Storage *holder = sourcing->holder;
    const DataType *type = holder->type->is_polymorphic ? source->type : holder->type;
    allocate_as(t, holder, sourcing->shape, type);
    const Array *contents = fresh_contents(t, holder, sourcing->shape, type);
    if (sourcing->is_mold || has_deep_copy(type))
        initialise_elements(t, contents);
    if (!sourcing->is_mold)
        emit_array_copy(t, contents, source, sourcing->kind);
}

static void allocate_sourced(Translator *t, const Array *source, Sourcing sourcing)
{
    if (sourcing.holder->type->is_polymorphic)
        emit_for_dynamic_types(t, source, NULL, allocate_from, &sourcing);
    else
        allocate_from(t, source, &sourcing);
}

void emit_allocation_from(Translator *t, const Storage *holder, const Array *shape, const Array *source,
                          CopyKind kind)
{
    allocate_sourced(t, source, (Sourcing){holder, shape, kind});
}

void emit_reallocation(Translator *t, const Storage *holder, const Array *shape)
{
    const Array *present = whole_array(holder);
    int before = list_length(t->at.block);
    Expr *differs = NULL;
    for (int d = 0; d < holder->rank; d++)
        differs =
            join_conditions(OP_OR, differs, index_compare(OP_NE, present->extent[d], array_extent(shape, d)));
    if (differs) {
        Nest outer = enter_if(t, join_conditions(OP_AND, is_not_null(holder->pointer), differs));
        emit_release(t, holder, true);
        leave(t, outer);
    }
    Nest outer = enter_if(t, expr_not(is_not_null(holder->pointer)));
    allocate_initialised(t, holder, shape, holder->type);
    leave(t, outer);
    for (int i = before; i < list_length(t->at.block); i++)
        ((Stmt *)list_at(t->at.block, i))->is_refit = true;
}

static const Node *specifier(const Statement *statement, const char *name)
{
    FOR_EACH (Node, keyword, statement->values)
        if (strcmp(keyword->text, name) == 0)
            return keyword->a;
    return NULL;
}

static void set_status(Translator *t, Block *block, const Node *status, int value)
{
    Nest outer = enter(t, block);
    emit_assign(&t->at, translate_place(t, status), index_constant(value));
    leave(t, outer);
}

/* Enters the case in which all is well. Without STAT=, the other is the program's error. */
static Nest enter_unless(Translator *t, const Node *status, Expr *fails, int value)
{
    if (!status || !fails)
        return enter_if(t, NULL);
    const Stmt *branch = emit_if(&t->at, fails);
    set_status(t, branch->body, status, value);
    return enter(t, branch->other);
}

Array *written_bounds(Translator *t, const Node *subscripted)
{
    Array *shape = new_array(subscripted->type, list_length(subscripted->items), NULL, NULL);
    FOR_EACH (Node, item, subscripted->items) {
        bool is_range = item->kind == NODE_RANGE;
        const Node *upper = is_range ? item->b : item;
        shape->lower[item_index] = is_range && item->a ? steadied(t, translate_integer(t, item->a)) : NULL;
        if (upper)
            shape->extent[item_index] = index_trips(
                array_lower(shape, item_index), steadied(t, translate_integer(t, upper)), index_constant(1));
    }
    return shape;
}

void translate_allocate(Translator *t, const Statement *statement)
{
    const Node *status = specifier(statement, "stat"), *mold = specifier(statement, "mold");
    Array *source = translate_array(t, mold ? mold : specifier(statement, "source"));
    if (source && !mold && list_length(statement->items) > 1)
        source = cheapened(t, source);
    if (status)
        set_status(t, t->at.block, status, 0);
    FOR_EACH (Node, item, statement->items) {
        const Node *object = item->kind == NODE_SUBSCRIPT ? item->a : item;
        const Storage *holder = whole_storage(t, object);
        const Array *shape = item->kind == NODE_SUBSCRIPT ? written_bounds(t, item) : source;
        Nest outer = enter_unless(
            t, status, node_is_allocatable(object) ? is_not_null(holder->pointer) : NULL, STAT_ALLOCATED);
        if (source)
            allocate_sourced(t, source, (Sourcing){holder, shape, COPY_CLONE, mold != NULL});
        else if (holder->type->is_polymorphic)
            allocate_initialised(
                t, holder, shape,
                exact_type((statement->spec ? statement->spec->type : holder->type)->derived));
        else
            allocate_initialised(t, holder, shape, holder->type);
        leave(t, outer);
    }
}

void translate_deallocate(Translator *t, const Statement *statement)
{
    const Node *status = specifier(statement, "stat");
    if (status)
        set_status(t, t->at.block, status, 0);
    FOR_EACH (Node, object, statement->items) {
        const Storage *holder = whole_storage(t, object);
        Nest outer = enter_unless(t, status, expr_not(is_not_null(holder->pointer)), STAT_UNALLOCATED);
        emit_release(t, holder, true);
        leave(t, outer);
    }
}

void translate_move_alloc(Translator *t, const Node *call)
{
    const Node *from = argument_at(call, 0), *to = argument_at(call, 1);
    if (!node_is_allocatable(from) || !node_is_allocatable(to)) {
        refuse(t, call->span, "give adjoin the modules that declare them",
               "the arguments of MOVE_ALLOC are not known to be allocatable");
        return;
    }
    const Storage *source = whole_storage(t, from), *target = whole_storage(t, to);
    Expr *moved = expr_copy(source->pointer);
    /* The target may own the source, as a list does its tail. */
    if (has_owners(to->type) && may_overlap(from, to)) {
        Expr *held = new_owner(t, "moved", moved->type);
        emit_move_allocation(&t->at, moved, expr_copy(held));
        moved = held;
    }
    emit_release(t, target, true);
    emit_move_allocation(&t->at, moved, expr_copy(target->pointer));
    if (argument_at(call, 2))
        set_status(t, t->at.block, argument_at(call, 2), 0);
}

Expr *new_owner(Translator *t, const char *name, const Type *pointer)
{
    Var *owner = var_new(name, type_qualified(type_unqualified(pointer), QUALIFIER_OWNER));
    emit_declare(&t->at, owner);
    emit_assign(&t->at, expr_var(owner), expr_zero(owner->type));
    return expr_var(owner);
}
