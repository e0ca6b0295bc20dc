/* Where variables are, and how their lives start and end. */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/text.h"
#include "front/fortran/translate/values/values.h"
#include "ir/runtime.h"

Storage *stored_in(const Symbol *symbol, Expr *place)
{
    Storage *storage = SCRATCH(Storage, .type = symbol->type, .rank = symbol->rank);
    *(has_holder(symbol) ? &storage->pointer : &storage->place) = place;
    return storage;
}

Storage *passed_in(const Symbol *symbol, Passing passing, Expr *passed)
{
    Expr *presence = symbol->is_optional ? expr_copy(passed) : NULL;
    bool is_followed = passing == PASS_REFERENCE || passing == PASS_HOLDER;
    Storage *storage = stored_in(symbol, is_followed ? expr_dereference(passed) : passed);
    if (passing == PASS_DESCRIBED)
        storage->pointer = g_steal_pointer(&storage->place);
    storage->presence = presence;
    return storage;
}

Expr *translate_integer(Translator *t, const Node *node)
{
    if (node->type && node->type->class != DATA_FOREIGN)
        return translate_scalar(t, node);
    return expr_copy(
        translate_text(t, node, NEW(DataType, DATA_INTEGER, t->meaning->kinds.integer, true))->place);
}

static Expr *kept_bound(Translator *t, const Symbol *array, const char *part, int dimension, Expr *value)
{
    return emit_snapshot(&t->at, arena_format("%s_%s%d", array->name, part, dimension + 1), value);
}

static Expr *extent_between(Expr *lower, Expr *upper)
{
    return lower->kind == EXPR_INTEGER ? expr_plus(upper, 1 - lower->integer)
                                       : expr_plus(expr_binary(OP_SUB, upper, lower), 1);
}

/* A bound that needed statements has been saved by them already. */
static bool is_saved(const Expr *value, const Node *bound)
{
    return value->kind == EXPR_VAR && bound && (bound->kind == NODE_CALL || bound->kind == NODE_FOREIGN);
}

void bind_bounds(Translator *t, const Symbol *symbol, Storage *storage, const Writes *writes)
{
    for (int i = 0; i < symbol->rank && symbol->dimensions && !has_holder(symbol); i++) {
        const Dimension *bounds = &symbol->dimensions[i];
        if (!storage->lower[i]) {
            Expr *lower = bounds->lower ? translate_integer(t, bounds->lower) : expr_integer(&type_int, 1);
            bool is_kept = writes && may_change(writes, bounds->lower) && !is_saved(lower, bounds->lower);
            storage->lower[i] = is_kept ? kept_bound(t, symbol, "lower", i, lower) : lower;
        }
        if (!storage->extent[i] && bounds->upper && bounds->upper->kind != NODE_STAR) {
            Expr *extent = extent_between(expr_copy(storage->lower[i]), translate_integer(t, bounds->upper));
            bool is_kept = writes && may_change(writes, bounds->upper) && !is_saved(extent, bounds->upper);
            storage->extent[i] = is_kept ? kept_bound(t, symbol, "extent", i, extent) : extent;
        }
    }
}

Storage *component_storage(Translator *t, Expr *record, const Symbol *component)
{
    Storage *storage = stored_in(component, expr_member(record, field_of(t, component)));
    bind_bounds(t, component, storage, NULL);
    return storage;
}

Var *declare_variable(Translator *t, const char *name, const Type *type)
{
    Var *var = var_new(name, type);
    emit_declare(&(Builder){t->control->declarations, t->function->span}, var);
    return var;
}

/* The length of a flat array; a negative extent means none. */
static Expr *flat_length(const Storage *storage)
{
    Expr *length = NULL;
    for (int i = 0; i < storage->rank; i++) {
        Expr *extent = expr_copy(storage->extent[i]);
        if (extent->kind == EXPR_INTEGER)
            extent->integer = MAX(extent->integer, 0);
        else if (!expr_is_op(expr_uncast(extent), OP_EXTENT))
            extent = expr_op(OP_IMAX, extent->type, extent, expr_zero(extent->type), NULL);
        length = length ? expr_binary(OP_MUL, expr_convert(&type_offset, length), extent) : extent;
    }
    return length;
}

Storage *new_temporary(Translator *t, const char *name, const DataType *type, const List *extents)
{
    Storage *storage = SCRATCH(Storage, .type = type, .rank = list_length(extents));
    if (storage->rank && type->class == DATA_CHARACTER && type->length == LENGTH_COMPUTED)
        refuse(t, t->at.span, "give them a constant length, or a deferred one",
               "this needs an array of strings with a computed length");
    Var *var = var_new(name, element_type(t, type));
    Bounds *bounds = arena_alloc(sizeof *bounds + (size_t)storage->rank * sizeof bounds->dimensions[0]);
    bounds->rank = storage->rank;
    long length = 1;
    FOR_EACH (Expr, extent, extents) {
        long known = extent->kind == EXPR_INTEGER ? (long)MAX(extent->integer, 0) : LENGTH_UNKNOWN;
        length = known == LENGTH_UNKNOWN || length == LENGTH_UNKNOWN ? LENGTH_UNKNOWN : length * known;
        bounds->dimensions[extent_index].lower = 1;
        bounds->dimensions[extent_index].extent = known;
        storage->lower[extent_index] = expr_integer(&type_int, 1);
        storage->extent[extent_index] = emit_snapshot(&t->at, "extent", expr_copy(extent));
    }
    if (storage->rank)
        var->type = type_bounded(type_array(var->type, length), bounds);
    emit_declare(&t->at, var)->value = length == LENGTH_UNKNOWN ? flat_length(storage) : NULL;
    storage->place = expr_var(var);
    return storage;
}

static Var *local_new(Translator *t, const Symbol *symbol, const Type *type)
{
    return NEW(Var, symbol->name, type, VAR_LOCAL, symbol->span, .is_target = symbol->is_target,
               .model = procedure_model(t, symbol->type));
}

static Var *declare_at_top(Translator *t, Var *var)
{
    emit_declare(&(Builder){t->control->declarations, var->span}, var);
    return var;
}

/* What no scope has entered: a name of a construct, or a dummy of another ENTRY. */
static Storage *late_storage(Translator *t, const Symbol *variable)
{
    Passing passing = dummy_passing(variable);
    bool is_plain = !variable->is_dummy || (passing == PASS_REFERENCE && !variable->is_optional);
    const Type *type = is_plain ? stored_type(t, variable) : parameter_type(t, variable, passing);
    if (type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN) {
        refuse(t, variable->span, "declare it with constant bounds, or make it ALLOCATABLE",
               "the size of '%s' is not known where it is used", variable->name);
        type = type_array(type->element, 1);
    }
    Expr *place = expr_var(declare_at_top(t, local_new(t, variable, type_unqualified(type))));
    return is_plain ? stored_in(variable, place) : passed_in(variable, passing, place);
}

static bool is_elsewhere(const Symbol *variable)
{
    return variable->is_static || variable->area || variable->kind == SYMBOL_CONSTANT;
}

Storage *storage_of(Translator *t, const Symbol *variable)
{
    Storage *storage = map_get(t->storage, variable);
    if (storage)
        return storage;
    storage = is_elsewhere(variable) ? static_storage(t, variable) : late_storage(t, variable);
    map_put(t->storage, variable, storage);
    /* Bounds that need statements must hold wherever the variable is used next. */
    Builder outer = t->at;
    t->at.block = t->control->declarations;
    bind_bounds(t, variable, storage, NULL);
    t->at = outer;
    return storage;
}

void release_later(Translator *t, const Storage *storage, bool is_allocatable)
{
    if (!is_allocatable && !has_owners(storage->type))
        return;
    Nest outer = enter_deferred(t);
    emit_release(t, storage, is_allocatable);
    leave(t, outer);
}

static Storage *declare_local(Translator *t, const Symbol *variable, const Writes *writes)
{
    Storage *storage = stored_in(variable, NULL);
    bind_bounds(t, variable, storage, writes);
    const Type *type = stored_type(t, variable);
    bool is_automatic = type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN;
    Var *var = local_new(t, variable, type);
    bool is_at_top = !is_automatic && variable->scope == t->scope;
    Builder at = {is_at_top ? t->control->declarations : t->at.block, variable->span};
    emit_declare(&at, var)->value = is_automatic ? flat_length(storage) : NULL;
    *(has_holder(variable) ? &storage->pointer : &storage->place) = expr_var(var);
    return storage;
}

static bool has_computed_length(const Symbol *variable)
{
    return variable->type->class == DATA_CHARACTER && variable->type->length == LENGTH_COMPUTED;
}

static void start_life(Translator *t, const Symbol *variable, const Storage *storage)
{
    if (variable->is_pointer) {
        const Expr *pointer = variable->type->class == DATA_PROCEDURE ? storage->place : storage->pointer;
        emit_assign(&t->at, expr_copy(pointer), expr_zero(pointer->type));
        return;
    }
    if (!variable->is_result)
        check_finalisation(t, variable->type);
    bool is_allocatable = variable->is_allocatable;
    if (!is_allocatable && has_computed_length(variable))
        emit_text_length(t, variable);
    if (!is_allocatable && !needs_initialisation(variable->type))
        return;
    if (!(is_allocatable && variable->is_result))
        emit_initialisation(t, storage, is_allocatable);
    if (!variable->is_result)
        release_later(t, storage, is_allocatable);
}

/* The IR passes an optional VALUE by reference. */
static void copy_optional_value(Translator *t, const Symbol *dummy, Storage *storage)
{
    Var *copy = declare_at_top(t, local_new(t, dummy, stored_type(t, dummy)));
    Builder present = inside(emit_if(&t->at, expr_copy(storage->presence)));
    emit_assign(&present, expr_var(copy), storage->place);
    storage->place = expr_var(copy);
}

/* Such a dummy takes its length from the argument, which serves only if the two agree. */
static void check_length(Translator *t, const Symbol *dummy, const Storage *storage)
{
    Expr *declared = translate_integer(t, dummy->type->length_node);
    Expr *place = expr_copy(storage->place);
    Text *text = text_start(t, "text");
    say(text, "LEN(%s)",
        text_input(text, !place        ? expr_copy(storage->pointer)
                         : dummy->rank ? place
                                       : expr_address(place)));
    Expr *given = text_value(text, &type_int);
    Builder unlike = inside(emit_if(&t->at, expr_binary(OP_NE, given, index_clamped(declared))));
    emit_failure(&unlike, arena_format("the argument for '%s' does not have its declared length; pass a "
                                       "substring that does",
                                       dummy->name));
}

static void enter_dummy(Translator *t, const Symbol *dummy, Storage *storage)
{
    if (dummy->is_used && has_unknown_layout(dummy))
        refuse(t, dummy->span, "declare it with an assumed shape",
               "the dummy '%s' has an assumed rank, or is a polymorphic array of a declared shape",
               dummy->name);
    if (dummy->is_value && dummy->is_written) {
        if (dummy->rank || dummy->type->is_polymorphic || has_owners(dummy->type))
            refuse(
                t, dummy->span, "declare it INTENT(IN), and change a local copy",
                "the VALUE dummy '%s' is changed, and is an array, polymorphic or has allocatable components",
                dummy->name);
        else if (dummy->is_optional)
            copy_optional_value(t, dummy, storage);
    }
    if (dummy->is_used && has_computed_length(dummy) && !has_holder(dummy)) {
        Nest outer = enter_if(t, expr_copy(storage->presence));
        check_length(t, dummy, storage);
        leave(t, outer);
    }
    if (dummy->intent != INTENT_OUT || dummy->is_pointer)
        return;
    check_finalisation(t, dummy->type);
    if (dummy->shape == SHAPE_ASSUMED_SIZE || !(dummy->is_allocatable || needs_initialisation(dummy->type)))
        return;
    Nest outer = enter_if(t, expr_copy(storage->presence));
    emit_release(t, storage, dummy->is_allocatable);
    if (!dummy->is_allocatable)
        emit_initialisation(t, storage, false);
    leave(t, outer);
}

static void enter_variable(Translator *t, const Symbol *variable)
{
    const Writes *writes = &t->control->survey->all;
    Storage *storage = variable->scope == t->scope ? map_get(t->storage, variable) : NULL;
    bool is_own_result = t->control->signature && variable == t->control->signature->procedure->result;
    if (storage)
        bind_bounds(t, variable, storage, writes);
    if (variable->is_dummy) {
        if (storage)
            enter_dummy(t, variable, storage);
        return;
    }
    if (is_own_result || (variable->is_used && !storage)) {
        if (!storage)
            map_put(t->storage, variable, storage = declare_local(t, variable, writes));
        start_life(t, variable, storage);
    }
}

void enter_scope(Translator *t, const Scope *scope)
{
    Span span = t->at.span;
    FOR_EACH (const Symbol, symbol, scope->symbols) {
        t->at.span = symbol->span;
        if (symbol->kind == SYMBOL_VARIABLE && symbol->type && !symbol->is_index && !is_elsewhere(symbol))
            enter_variable(t, symbol);
    }
    t->at.span = span;
}
