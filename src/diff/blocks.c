/* What copying, filling, sorting, allocating and freeing memory do to its shadow. The original call stays as
 * it is; the shadow is moved a scalar at a time, which needs no rule of its own to be transposed. */
#include "diff/lineariser.h"
#include "ir/runtime.h"

/* One side of a copy: the shadow of an aggregate, and the cells that its scalars may be. */
typedef struct {
    Expr *place; /* NULL stands for zeros */
    Expr *guard;
    const CellSet *cells; /* NULL for scratch memory */
} Side;

typedef enum { STORES_ZEROS = 1, STORES_COPIES = 2 } Stores;

typedef struct {
    const Lineariser *lineariser;
    Side to, from;
    unsigned stores;
} Transfer;

static bool is_on_path(const Cell *position, const Path *path)
{
    if (position->is_merged)
        return true;
    while (path && (!path->field || path->field->is_parent))
        path = path->before;
    return !path || (position->field == path->field && is_on_path(position->parent, path->before));
}

static Expr *shadow_along(const Lineariser *lineariser, const Path *path, const Expr *aggregate)
{
    if (!path)
        return expr_copy(aggregate);
    Expr *outer = shadow_along(lineariser, path->before, aggregate);
    const Field *field = path->field ? shadow_field(lineariser->shadows, path->field) : NULL;
    if (!outer || (path->field && !field))
        return NULL;
    return field ? expr_field(outer, field) : expr_element(outer, expr_copy(path->index));
}

/* NULL if this scalar has no shadow on this side. */
static Expr *shadow_leaf(const Lineariser *lineariser, const Side *side, const Path *path, const Type *leaf)
{
    List *cells = list_new();
    FOR_EACH_CELL (cell, side->cells)
        if (cell->has_shadow && cell_is_floating(cell) == type_is_floating(leaf) &&
            is_on_path(cell->parent, path))
            list_add(cells, cell);
    Expr *shadow = side->place && (!side->cells || list_length(cells))
                       ? shadow_along(lineariser, path, side->place)
                       : NULL;
    if (shadow)
        shadow->cells = cells_from_list(cells);
    return shadow;
}

static void transfer_leaf(Builder *at, const Path *path, const Type *leaf, void *context)
{
    const Transfer *transfer = context;
    const Lineariser *lineariser = transfer->lineariser;
    Expr *target = shadow_leaf(lineariser, &transfer->to, path, leaf);
    Expr *source = shadow_leaf(lineariser, &transfer->from, path, leaf);
    if (!target)
        return;
    if (source && source->cells && type_is_floating(leaf) &&
        !is_active_read(lineariser->activity, source, lineariser->origin->facts))
        source = NULL;
    if (!(transfer->stores & (source ? STORES_COPIES : STORES_ZEROS)))
        return;
    if (source && transfer->from.guard)
        source = expr_select(expr_copy(transfer->from.guard), source, expr_zero(source->type));
    emit_assign(at, target, source ? source : expr_zero(target->type))->is_linear = type_is_floating(leaf);
}

/* In a union, the zero for a member that is not there must not land on the copy of one that is. */
static void emit_transfer(const Lineariser *lineariser, Builder *at, const Type *type, Side to, Side from)
{
    Builder guarded = to.guard ? inside(emit_if(at, expr_copy(to.guard))) : *at;
    Transfer transfer = {lineariser, to, from, STORES_ZEROS};
    if (type_has_union(type)) {
        emit_leaves(&guarded, type, type_may_have_shadow, transfer_leaf, &transfer);
        transfer.stores = 0;
    }
    transfer.stores |= STORES_COPIES;
    emit_leaves(&guarded, type, type_may_have_shadow, transfer_leaf, &transfer);
}

static Side aggregate_side(const Lineariser *lineariser, Builder *at, const Expr *place)
{
    if (!expr_is_place(place) || !any_has_shadow(place->cells))
        return (Side){NULL};
    Expr *shadow = shadow_place(lineariser->shadows, place);
    Expr *guard = shadow_guard(lineariser->shadows, place);
    Expr **pointer = place_pointer(shadow);
    /* In `a = *a.next` the copy changes the pointer that leads to its source. */
    if (pointer && (*pointer)->kind != EXPR_VAR) {
        *pointer = expr_var(emit_linear_let(lineariser, at, "record",
                                            shadow_pointer(lineariser->shadows, *place_pointer(place))));
        guard = guard ? expr_copy(*pointer) : NULL;
    }
    return (Side){shadow, guard, place->cells};
}

void emit_aggregate_shadow(const Lineariser *lineariser, Builder *at, const Expr *target, const Expr *source)
{
    Side to = aggregate_side(lineariser, at, target);
    emit_transfer(lineariser, at, target->type, to, aggregate_side(lineariser, at, source));
}

/* Here `place` is a pointer to the shadow's first element. */
static Side block_side(const Lineariser *lineariser, Builder *at, const Expr *pointer, const Type *element,
                       const CellSet *cells)
{
    if (!any_has_shadow(cells))
        return (Side){NULL};
    Expr *shadow = shadow_pointer(lineariser->shadows, expr_uncast(pointer));
    shadow = expr_convert(type_pointer(shadow_type(lineariser->shadows, element)), shadow);
    if (shadow->kind != EXPR_VAR)
        shadow = expr_var(emit_linear_let(lineariser, at, "block", shadow));
    return (Side){shadow, all_have_shadows(pointer_targets(pointer)) ? NULL : shadow, cells};
}

static Side element_of(Side block, Expr *index)
{
    block.place = block.place ? expr_element(expr_copy(block.place), index) : NULL;
    return block;
}

static Stmt *emit_block_transfer(const Lineariser *lineariser, Builder *at, const Type *element,
                                 const Expr *count, Side to, Side from)
{
    Stmt *loop = emit_for(at, "i", expr_zero(&type_size), expr_convert(&type_size, expr_copy(count)));
    Builder body = inside(loop);
    emit_transfer(lineariser, &body, element, element_of(to, expr_var(loop->var)),
                  element_of(from, expr_var(loop->var)));
    return loop;
}

static bool is_size_of(const Expr *node, const void *element)
{
    return node->kind == EXPR_SIZEOF && type_bytes(node->measured) % type_bytes(element) == 0;
}

/* Memory that holds other things beside its reals may well end in one of them. */
static bool is_mixed(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (list_length(cell->parent->children) > 1)
            return true;
    return false;
}

static Expr *element_count(Builder *at, const Stmt *call, const Expr *bytes)
{
    const Type *element = call->facts->element;
    if (!is_mixed(call->facts->writes) && !expr_any(bytes, is_size_of, element) &&
        !(bytes->kind == EXPR_INTEGER && bytes->integer % type_bytes(element) == 0)) {
        Builder partial = inside(emit_if(at, expr_binary(OP_REM, expr_copy(bytes), expr_sizeof(element))));
        emit_failure(&partial,
                     "this call works on part of an element that has a derivative; give it whole elements");
    }
    return emit_snapshot(at, "count", expr_binary(OP_DIV, expr_copy(bytes), expr_sizeof(element)));
}

static const CellSet *copied_cells(const Stmt *call, bool is_source)
{
    const CellSet *cells = NULL;
    FOR_EACH (Copy, copy, call->facts->copies)
        cells = cells_union(cells, is_source ? copy->from : copy->to);
    return cells;
}

static void emit_copy_shadow(const Lineariser *lineariser, Builder *at, const Stmt *call, CallKind kind)
{
    const Type *element = call->facts->element;
    Expr *count = element_count(at, call, list_last(call->arguments));
    Side to = block_side(lineariser, at, copy_of_argument(call, 0), element, call->facts->writes);
    Side from = kind == CALL_FILL ? (Side){NULL}
                                  : block_side(lineariser, at, copy_of_argument(call, 1), element,
                                               copied_cells(call, true));
    if (kind != CALL_MOVE || !from.place || !cells_may_overlap(to.cells, from.cells)) {
        emit_block_transfer(lineariser, at, element, count, to, from);
        return;
    }
    Stmt *direction = emit_if(at, expr_binary(OP_LT, expr_copy(to.place), expr_copy(from.place)));
    emit_block_transfer(lineariser, &(Builder){direction->body, at->span}, element, count, to, from);
    emit_block_transfer(lineariser, &(Builder){direction->other, at->span}, element, count, to, from)
        ->is_reversed = true;
}

static Var *emit_shadow_let(Builder *at, const char *name, const Type *type, const char *function, Expr *a,
                            Expr *b, Expr *c)
{
    Var *var = emit_runtime_let(at, name, type, function, a, b, c);
    var->is_linear = true;
    return var;
}

static void emit_free(Builder *at, Expr *pointer)
{
    emit_call(at, NULL, runtime_function("free"), pointer, NULL);
}

/* Zeros that go with a block. The backward sweep needs them again, so there they come from the workspace. */
static Var *emit_scratch(const Lineariser *lineariser, Builder *at, const char *name, const Type *element,
                         const Expr *count, Expr *block)
{
    Expr *bytes = expr_binary(OP_MUL, expr_copy(count), expr_sizeof(element));
    if (lineariser->signature->mode == MODE_REVERSE)
        return emit_runtime_let(at, name, type_pointer(element), "adjoin_alloc_zeroed", bytes, NULL, NULL);
    return emit_runtime_let(at, name, type_pointer(element), "adjoin_calloc", block, bytes, NULL);
}

/* The sort reports where each element came from, and the shadows follow by way of a scratch copy. */
static void emit_sort(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    const Type *element = call->facts->element;
    const Type *shadow_element = shadow_type(lineariser->shadows, element);
    Expr *count = emit_snapshot(at, "count", copy_of_argument(call, 1));
    Side block = block_side(lineariser, at, copy_of_argument(call, 0), element, call->facts->writes);
    /* The elements that are sorted may be rows of several. */
    Expr *width = element_count(at, call, copy_of_argument(call, 2));
    Expr *total = emit_snapshot(at, "total", expr_binary(OP_MUL, expr_copy(count), expr_copy(width)));
    Var *order = emit_scratch(lineariser, at, "order", &type_size, count, copy_of_argument(call, 0));
    Var *scratch = emit_scratch(lineariser, at, shadow_name(lineariser->shadows, "unsorted"), shadow_element,
                                total, copy_of_argument(call, 0));
    scratch->is_linear = true;
    Side unsorted = {expr_var(scratch), NULL, NULL};
    emit_block_transfer(lineariser, at, element, total, unsorted, block);
    call->value = expr_function(runtime_function("adjoin_sort"));
    list_insert(call->arguments, 0, expr_convert(type_pointer(&type_void), expr_var(order)));
    list_add(at->block, call);

    Stmt *loop = emit_for(at, "i", expr_zero(&type_size), expr_copy(total));
    Builder body = inside(loop);
    Expr *row = expr_element(expr_var(order), expr_binary(OP_DIV, expr_var(loop->var), expr_copy(width)));
    Var *source = emit_let(&body, "source",
                           expr_binary(OP_ADD, expr_binary(OP_MUL, row, expr_copy(width)),
                                       expr_binary(OP_REM, expr_var(loop->var), expr_copy(width))));
    emit_transfer(lineariser, &body, element, element_of(block, expr_var(loop->var)),
                  element_of(unsorted, expr_var(source)));
    if (lineariser->signature->mode == MODE_TANGENT) {
        emit_free(at, expr_var(scratch));
        emit_free(at, expr_var(order));
    }
}

static Expr *result_of(Builder *at, Stmt *call)
{
    if (!call->target) {
        call->target = expr_var(var_new("result", type_unqualified(stmt_callee(call)->result)));
        emit_declare(at, call->target->var);
    }
    return expr_copy(call->target);
}

/* How many items scanf has read when it stores through a further argument. %n stores without counting. */
static int items_through(const Expr *format, int further)
{
    const char *text = expr_uncast(format)->kind == EXPR_STRING ? expr_spelling(expr_uncast(format)) : "";
    g_autoptr(GRegex) directive =
        g_regex_new("%(\\*?)[0-9mhljztL]*(\\[\\^?]?[^]]*]|.)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int items = further + 1;
    for (g_regex_match(directive, text, 0, &match); further > 0 && g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *star = g_match_info_fetch(match, 1);
        g_autofree char *conversion = g_match_info_fetch(match, 2);
        further -= !*star && *conversion != '%';
        items -= !*star && *conversion == 'n';
    }
    return items;
}

/* Whatever is read from outside is passive, but only as much as was read. */
static void emit_input(const Lineariser *lineariser, Builder *at, Stmt *call, CallKind kind)
{
    Expr *items = result_of(at, call);
    list_add(at->block, call);
    if (kind == CALL_READ) {
        const Type *element = call->facts->element;
        Expr *count =
            expr_binary(OP_DIV, expr_binary(OP_MUL, items, copy_of_argument(call, 1)), expr_sizeof(element));
        Side to = block_side(lineariser, at, copy_of_argument(call, 0), element, call->facts->writes);
        emit_block_transfer(lineariser, at, element, count, to, (Side){NULL});
        return;
    }
    int fixed = list_length(stmt_callee(call)->parameters);
    for (int i = fixed; i < list_length(call->arguments); i++) {
        const Expr *pointer = copy_of_argument(call, i);
        if (!type_is_pointer(pointer->type) || !type_is_floating(pointer->type->element) ||
            !any_has_shadow(pointer_targets(pointer)))
            continue;
        Side to = block_side(lineariser, at, pointer, pointer->type->element, call->facts->writes);
        Expr *needed = expr_integer(&type_int, items_through(copy_of_argument(call, fixed - 1), i - fixed));
        Builder read = inside(emit_if(at, expr_binary(OP_GE, expr_copy(items), needed)));
        emit_transfer(lineariser, &read, pointer->type->element, element_of(to, expr_zero(&type_int)),
                      (Side){NULL});
    }
}

/* A shadow that is still large enough stays where it is, so growing a little at a time stays cheap. */
static void emit_reallocation(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    const Type *element = call->facts->element;
    const Type *pointer = type_pointer(shadow_type(lineariser->shadows, element));
    Expr *bytes = emit_snapshot(at, "bytes", allocated_bytes(call));
    Expr *shadow = expr_convert(pointer, shadow_pointer(lineariser->shadows, copy_of_argument(call, 0)));
    Var *old = emit_linear_let(lineariser, at, "old", shadow);
    Expr *block = result_of(at, call);
    list_add(at->block, call);
    Var *grown = emit_shadow_let(at, shadow_name(lineariser->shadows, "grown"), pointer, "adjoin_regrow",
                                 block, expr_var(old), bytes);
    Builder moved = inside(emit_if(
        at, expr_binary(OP_AND, expr_var(grown), expr_binary(OP_NE, expr_var(grown), expr_var(old)))));
    Var *held = emit_runtime_let(&moved, "held", &type_size, "adjoin_block_size", expr_var(old), NULL, NULL);
    emit_block_transfer(lineariser, &moved, element,
                        expr_binary(OP_DIV, expr_var(held), expr_sizeof(pointer->element)),
                        (Side){expr_var(grown), NULL, NULL}, (Side){expr_var(old), NULL, NULL});
    emit_free(&moved, expr_var(old));
    if (call->target->value && call->target->value->has_shadow)
        emit_shadow_store(lineariser, at, call->target, expr_var(grown));
}

static void emit_allocation(const Lineariser *lineariser, Builder *at, Stmt *call, CallKind kind)
{
    if (!call->target) {
        list_add(at->block, call);
        return;
    }
    Expr *bytes = allocated_bytes(call);
    Expr *shadow = shadow_place(lineariser->shadows, call->target);
    if (kind == CALL_ALLOCATE_LOCAL && lineariser->signature->mode == MODE_TANGENT) {
        list_add(at->block, call);
        Function *allocator = arena_copy(stmt_callee(call), sizeof *allocator);
        allocator->result = shadow_type(lineariser->shadows, allocator->result);
        emit_call(at, shadow, allocator, bytes, NULL);
        if (!stmt_calls(call, "adjoin_alloc_zeroed"))
            emit_call(at, NULL, runtime_function("memset"), expr_copy(shadow), expr_zero(&type_int),
                      expr_copy(bytes), NULL);
        return;
    }
    Function *allocator =
        runtime_function(kind == CALL_ALLOCATE_LOCAL ? "adjoin_alloc_zeroed" : "adjoin_calloc");
    allocator->result = shadow->type;
    list_add(at->block, call);
    if (kind == CALL_ALLOCATE_LOCAL)
        emit_call(at, shadow, allocator, bytes, NULL);
    else
        emit_call(at, shadow, allocator, expr_copy(call->target), bytes, NULL);
}

bool frees_own_block(const Stmt *call)
{
    FOR_EACH_CELL (position, call->facts->block)
        if (position->object->kind == OBJECT_HEAP && position->has_shadow)
            return true;
    return false;
}

void linearise_block_call(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    if (stmt_allocation(call).kind) {
        linearise_allocation(lineariser, at, call);
    } else if (kind == CALL_REALLOCATE) {
        emit_reallocation(lineariser, at, call);
    } else if (call_allocates(kind) && any_has_shadow(call->facts->block)) {
        emit_allocation(lineariser, at, call, kind);
    } else if (kind == CALL_SORT) {
        emit_sort(lineariser, at, call);
    } else if (kind == CALL_SCAN || kind == CALL_READ) {
        emit_input(lineariser, at, call, kind);
    } else {
        if (kind == CALL_COPY || kind == CALL_MOVE || kind == CALL_FILL)
            emit_copy_shadow(lineariser, at, call, kind);
        if (kind == CALL_FREE && frees_own_block(call))
            emit_free(at, shadow_pointer(lineariser->shadows, copy_of_argument(call, 0)));
        list_add(at->block, call);
        if (!call->target || !call->target->value || !call->target->value->has_shadow)
            return;
        Expr *found = kind == CALL_SEARCH
                          ? shadow_rebased(lineariser->shadows, copy_of_argument(call, 1), call->target)
                          : NULL;
        emit_shadow_store(lineariser, at, call->target,
                          found ? expr_select(expr_copy(call->target), found, expr_zero(found->type)) : NULL);
    }
}
