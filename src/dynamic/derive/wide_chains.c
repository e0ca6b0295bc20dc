/* Reads and stores in all directions. The links through containers stay as they are, and the subscripts of an
 * array get a colon in front. Stores are in place, as the primal's are. */
#include "dynamic/derive/wide.h"

static Expr *derivative_at(Deriver *deriver, const Expr *chain)
{
    return chain_rerooted(chain, shadow_of(deriver, chain_root(chain)));
}

/* The elements that a link selects, in all directions. `padding` counts the 1s before its subscripts. */
static Expr *elements_at(Deriver *deriver, const Expr *link, int padding)
{
    List *subscripts = list_of(expr_node(OP_WHOLE, NULL));
    if (padding)
        list_add(subscripts, expr_constant(1));
    list_add_all(subscripts, expr_operands(expr_copy(link), 1));
    return with_kind(expr_link(OP_INDEX, derivative_at(deriver, link->operands[0]), subscripts),
                     kind_new(CLASS_FLOAT, (Shape){0}));
}

/* The arguments, then the link's subscripts as values. */
static Expr *call_with_subscripts(const char *name, List *arguments, const Expr *link)
{
    FOR_EACH_OF (Expr, subscript, expr_operands(link, 1))
        list_add(arguments, expr_is_op(subscript, OP_WHOLE) ? expr_text(":") : expr_copy(subscript));
    return expr_named(OP_APPLY, name, arguments);
}

static bool has_several_subscripts(const Expr *link)
{
    return link->count > 2 && !any_spread(expr_operands(link, 1));
}

static Expr *read_from(Deriver *deriver, const Expr *chain, const Expr *target)
{
    const Kind *base = expr_is_op(chain, OP_INDEX) ? expr_kind(chain->operands[0]) : NULL;
    if (!base || kind_is_container(base) || chain->count == 1)
        return derivative_at(deriver, chain);
    if (!kind_is_dense(base))
        return call_with_subscripts(
            "adjoin_wide_read",
            LIST(derivative_at(deriver, chain->operands[0]), expr_copy(target), directions_of(deriver)),
            chain);
    Expr *elements = elements_at(deriver, chain, 0);
    bool has_shape = has_several_subscripts(chain) || shape_is_column(&expr_kind(target)->shape);
    return has_shape ? elements : shaped_for(deriver, elements, target);
}

static bool passes_container(const Expr *chain)
{
    return expr_is_link(chain) && (chain->op != OP_INDEX || expr_is_link(chain->operands[0]));
}

void widen_read(Deriver *deriver, Builder *at, Stmt *stmt)
{
    list_add(at->block, stmt);
    const Expr *value = stmt->value, *target = stmt->target;
    bool is_global = stmt->step->form == STEP_READ_GLOBAL;
    emit_assign(at, shadow_of(deriver, target),
                is_global || is_varied(value) ? read_from(deriver, value, target)
                                              : wide_zeros(deriver, value));
    /* The interpreter fills a container that grows with [], and a global starts as that. */
    const Kind *kind = expr_kind(target);
    if (is_global || (passes_container(value) && !kind_is_container(kind) && !kind_is_not_blank(kind))) {
        Builder empty = inside(emit_if(at, APPLY("isempty", shadow_of(deriver, target))));
        emit_assign(&empty, shadow_of(deriver, target),
                    APPLY("adjoin_wide_zeros", expr_copy(target), directions_of(deriver)));
    }
}

/* A store makes a container of [], but not of a wide array without elements. */
static void blank_if_array(Deriver *deriver, Builder *at, const Expr *base)
{
    const Kind *kind = expr_kind(base);
    if (kind_is_container(kind) && !kind->may_be_empty && !kind->may_be_unset)
        return;
    Builder array =
        kind_is_array(kind) ? *at : inside(emit_if(at, APPLY("isnumeric", derivative_at(deriver, base))));
    emit_assign(&array, derivative_at(deriver, base), expr_blank());
}

/* The same for the first `count` bases of a store's links, as far as they are sure to exist. */
static void blank_bases(Deriver *deriver, Builder *at, const Stmt *store, int first, int count)
{
    FOR_EACH_OF (Expr, link, chain_links(store->target))
        if (link_index >= first && link_index < count && !expr_is_op(link->operands[0], OP_INDEX) &&
            (store->step->first_new < 0 || link_index <= store->step->first_new))
            blank_if_array(deriver, at, link->operands[0]);
}

static void store_part(Deriver *deriver, Builder *at, const Stmt *store)
{
    int count = list_length(chain_links(store->target));
    blank_bases(deriver, at, store, count - 1, count);
    emit_assign(at, derivative_at(deriver, store->target),
                is_varied(store->value) ? shadow_of(deriver, store->value)
                                        : held_zeros(deriver, store->value));
}

/* Whether the same subscripts make the derivative grow as they do the array. */
static bool grows_alike(const Expr *link)
{
    const Kind *base = expr_kind(link->operands[0]);
    if (!kind_is_not_blank(base) || !link_is_scalar(link))
        return false;
    return link->count > 2 || shape_is_row(&base->shape) ||
           (shape_is_column(&base->shape) && amount_at_most(amount_of(2), shape_along(&base->shape, 0)));
}

static void grow_with_array(Deriver *deriver, Builder *at, const Expr *base)
{
    Expr *wanted = APPLY("times", directions_of(deriver), APPLY("numel", expr_copy(base)));
    Expr *differs = APPLY("ne", APPLY("numel", derivative_at(deriver, base)), wanted);
    Builder grown =
        inside(emit_if(at, expr_node(OP_OR, LIST(differs, APPLY("isempty", derivative_at(deriver, base))))));
    emit_assign(&grown, derivative_at(deriver, base),
                APPLY("adjoin_wide_grown", derivative_at(deriver, base),
                      with_directions(deriver, list_of(APPLY("size", expr_copy(base))))));
}

/* What fills the elements: a scalar may be spread over them, and one subscript takes an array of any shape.
 */
static Expr *stored_value(Deriver *deriver, Builder *at, const Stmt *store)
{
    const Expr *link = store->target;
    const Shape *shape = &expr_kind(store->value)->shape;
    if (!is_varied(store->value) || amount_is(shape_count(shape, 0), 0))
        return expr_constant(0);
    Expr *wide = shadow_of(deriver, store->value);
    Amount count = link_count(expr_kind(link->operands[0]), link);
    if (link_is_scalar(link))
        return wide;
    if (any_spread(expr_operands(link, 1)) ||
        !(shape_is_not_scalar(shape) || amounts_equal(count, shape_count(shape, 0))))
        return APPLY("adjoin_wide_fitted", wide, APPLY("size", elements_at(deriver, link, 0)));
    return link->count > 2 || shape_is_column(shape) ? wide : folded(at, wide);
}

static void store_elements(Deriver *deriver, Builder *at, const Stmt *store, bool base_exists)
{
    const Expr *link = store->target, *base = link->operands[0];
    bool may_grow = store->step->first_new >= 0, is_native = may_grow && base_exists && grows_alike(link);
    if ((may_grow && !is_native) || (expr_is_link(base) && !kind_is_not_blank(expr_kind(base))))
        grow_with_array(deriver, at, base);
    bool is_row = is_native && link->count == 2 && shape_is_row(&expr_kind(base)->shape);
    Expr *value = stored_value(deriver, at, store);
    emit_assign(at, elements_at(deriver, link, is_row), value);
}

/* That a store which has been made was of a full array into one; NULL if that is known. */
static Expr *test_for_arrays(Deriver *deriver, const Stmt *store)
{
    const Expr *base = store->target->operands[0];
    bool is_dense = kind_is_dense(expr_kind(store->value));
    if (is_dense && kind_is_dense(expr_kind(base)))
        return NULL;
    Expr *test = both(APPLY("isnumeric", derivative_at(deriver, base)),
                      expr_node(OP_NOT, list_of(APPLY("issparse", expr_copy(base)))));
    return is_dense || !is_varied(store->value)
               ? test
               : both(test, APPLY("isnumeric", shadow_of(deriver, store->value)));
}

static void store_in_array(Deriver *deriver, Builder *at, const Stmt *store)
{
    const Expr *link = store->target, *base = link->operands[0];
    int first_new = store->step->first_new;
    bool base_exists = first_new < 0 || first_new == list_length(chain_links(link)) - 1;
    /* Storing nothing makes the links that are missing. */
    if (!base_exists)
        emit_assign(at, expr_link(OP_INDEX, derivative_at(deriver, base), LIST(expr_blank())),
                    expr_constant(0));
    Expr *test = test_for_arrays(deriver, store);
    const Stmt *branch = test ? emit_if(at, test) : NULL;
    store_elements(deriver, branch ? &(Builder){branch->body, at->span} : at, store, base_exists);
    if (!branch)
        return;
    Expr *value =
        is_varied(store->value) ? shadow_of(deriver, store->value) : wide_zeros(deriver, store->value);
    emit_assign(&(Builder){branch->other, at->span}, derivative_at(deriver, base),
                call_with_subscripts(
                    "adjoin_wide_written",
                    LIST(derivative_at(deriver, base), value, expr_copy(base), directions_of(deriver)),
                    link));
}

void widen_store(Deriver *deriver, Builder *at, Stmt *stmt)
{
    const Expr *link = stmt->target, *root = chain_root(link);
    if (!is_varied(root))
        emit_assign(at, shadow_of(deriver, root), wide_zeros(deriver, root));
    list_add(at->block, stmt);
    blank_bases(deriver, at, stmt, 0, list_length(chain_links(link)) - 1);
    const Kind *base = expr_kind(link->operands[0]), *value = expr_kind(stmt->value);
    if (link->op != OP_INDEX || kind_is_container(base) || kind_is_container(value)) {
        store_part(deriver, at, stmt);
    } else if (kind_is_array(base) && (kind_is_array(value) || kind_is_not_blank(base))) {
        store_in_array(deriver, at, stmt);
    } else {
        Expr *is_container = expr_node(OP_OR, LIST(APPLY("iscell", expr_copy(link->operands[0])),
                                                   APPLY("isstruct", expr_copy(link->operands[0]))));
        const Stmt *branch = emit_if(at, is_container);
        store_part(deriver, &(Builder){branch->body, at->span}, stmt);
        store_in_array(deriver, &(Builder){branch->other, at->span}, stmt);
    }
}
