/* The adjoints of reads and stores through subscripts, braces and members. Each works in place. */
#include "dynamic/derive/reverser.h"

enum { LONGEST_TESTED = 32 };

static Expr *adjoint_of(Reverser *r, const Point *point, const Expr *chain)
{
    Expr *root = shadow_of(r->deriver, chain_root(chain));
    Expr *adjoint = chain_rerooted(chain, root);
    for (Expr *link = adjoint; expr_is_link(link); link = link->operands[0])
        for (int i = 1; i < link->count; i++)
            link->operands[i] = recalled(point, link->operands[i]);
    return adjoint;
}

static Expr *new_term(const Kind *like)
{
    return with_kind(expr_var(var_new("t", &type_dynamic)),
                     kind_new(kind_is_array(like) ? CLASS_FLOAT : CLASS_ANY, like->shape));
}

static Expr *let(Reverser *r, Expr *value, const Kind *like)
{
    Expr *target = new_term(like);
    emit_assign(&r->at, target, with_kind(value, expr_kind(target)));
    return target;
}

/* A condition that spares the call which merges repeated subscripts, if they are few; else NULL. */
static Expr *test_for_distinct(const Expr *link)
{
    Expr *test = NULL;
    for (int i = 1; i < link->count; i++) {
        Expr *subscript = link->operands[i];
        const Shape *shape = &expr_kind(subscript)->shape;
        Amount count = shape_count(shape, 0);
        if (link_is_distinct(expr_node(OP_INDEX, LIST(link->operands[0], subscript))))
            continue;
        if (is_spread(subscript) || !amount_is_constant(count) || count.offset > LONGEST_TESTED ||
            (!shape_is_row(shape) && !shape_is_column(shape)) || expr_kind(subscript)->class != CLASS_FLOAT ||
            (link->count == 2 && !shape_is_not_scalar(&expr_kind(link->operands[0])->shape)))
            return NULL;
        Expr *own = APPLY("eq", APPLY("nnz", APPLY("eq", subscript, APPLY("transpose", subscript))),
                          expr_constant(count.offset));
        test = test ? expr_node(OP_AND, LIST(test, own)) : own;
    }
    return test;
}

/* The adjoint of a large sparse matrix may be an adjoin_outer, which cannot be assigned into a plain array.
 * That of a value known to be full never is. */
bool may_be_outer(const Kind *kind)
{
    return !kind->is_full && (kind_is_array(kind) || kind->class == CLASS_ANY) && kind_may_be_large(kind);
}

static List *with_subscripts(List *arguments, const Expr *place)
{
    list_add_all(arguments, link_subscripts(place));
    return arguments;
}

/* Octave 7 misplaces what is stored in a sparse array through subscripts that descend. */
static bool needs_sorting(const Expr *link)
{
    for (int i = 1; i < link->count && !expr_kind(link->operands[0])->is_full; i++) {
        const Kind *kind = expr_kind(link->operands[i]);
        if (!expr_is_op(link->operands[i], OP_WHOLE) && kind->class != CLASS_LOGICAL &&
            !kind_is_scalar(kind) && !(kind->is_distinct && kind->is_ascending))
            return true;
    }
    return false;
}

void reverse_read(Reverser *r, const Expr *chain, Expr *term)
{
    if (!expr_is_link(chain)) {
        add_adjoint(r, chain, term);
        return;
    }
    Expr *root = chain_root(chain);
    bool is_first = !set_has(r->live, root->var);
    if (is_first && chain->op == OP_INDEX && chain->operands[0] == root && chain->count == 2 &&
        expr_is_op(chain->operands[1], OP_WHOLE)) {
        add_adjoint(r, root,
                    shape_is_column(&expr_kind(root)->shape)
                        ? term
                        : APPLY("reshape", term, remember(&r->before, APPLY("size", root))));
        return;
    }
    require_adjoint(r, &r->before, root);
    Expr *place = adjoint_of(r, &r->before, chain);
    Builder at = r->at;
    if (chain->op == OP_INDEX && may_be_outer(expr_kind(chain))) {
        Stmt *choice = emit_if(&at, APPLY("issparse", expr_copy(term)));
        List *arguments = with_subscripts(LIST(expr_copy(place->operands[0]), expr_copy(term)), place);
        at.block = choice->body;
        emit_assign(&at, expr_copy(place->operands[0]), expr_named(OP_APPLY, "adjoin_scattered", arguments));
        at.block = choice->other;
        /* Where this is differentiated again, the tangent of a full term may still be an adjoin_outer. */
        term = APPLY(kind_is_array(expr_kind(chain)) ? "full" : "adjoin_plain", term);
    }
    if (chain->op != OP_INDEX || (link_is_distinct(chain) && !needs_sorting(chain))) {
        emit_assign(&at, place, is_first ? term : adjoint_sum(expr_kind(chain), place, term));
        return;
    }
    Builder general = at;
    Expr *is_distinct = needs_sorting(chain) ? NULL : test_for_distinct(place);
    if (is_distinct) {
        const Stmt *branch = emit_if(&at, is_distinct);
        emit_assign(&(Builder){branch->body, branch->span}, place,
                    adjoint_sum(expr_kind(chain), place, term));
        general.block = branch->other;
    }
    List *arguments = with_subscripts(LIST(place->operands[0], term), place);
    Expr *subscripts = expr_var(var_new("where", &type_dynamic)),
         *sums = expr_var(var_new("sums", &type_dynamic));
    emit_results(&general, LIST(subscripts, sums), "adjoin_gather", NULL, arguments)->is_guarded = false;
    emit_assign(&general, expr_node(OP_INDEX, LIST(expr_copy(place->operands[0]), expr_contents(subscripts))),
                sums);
}

static Expr *size_of(const Point *point, const Expr *value)
{
    const Shape *shape = &expr_kind(value)->shape;
    List *extents = list_new();
    for (int i = 0; i < shape->rank; i++)
        list_add(extents, expr_constant(shape->extents[i].offset));
    return shape_is_constant(shape) && !expr_kind(value)->may_be_unset
               ? expr_named(OP_APPLY, "horzcat", extents)
               : remember((Point *)point, APPLY("size", expr_copy(value)));
}

/* Takes from an adjoint what its value did not have at that point. */
void crop_adjoint(Reverser *r, const Point *point, const Expr *chain)
{
    Expr *adjoint = adjoint_of(r, point, chain);
    emit_assign(
        &r->at, adjoint,
        kind_is_array(expr_kind(chain))
            ? APPLY("adjoin_crop", expr_copy(adjoint), size_of(point, chain))
            : APPLY("adjoin_conform", expr_copy(adjoint), remember((Point *)point, expr_copy(chain))));
}

/* The adjoint of the numbers that were stored at `place`. */
static Expr *stored_adjoint(Reverser *r, const Stmt *store, Expr *place)
{
    const Kind *value = expr_kind(store->value);
    const Shape *selected = &expr_kind(store->target)->shape;
    if (link_is_scalar(store->target) ||
        (link_is_distinct(store->target) && shapes_equal(selected, &value->shape) &&
         store->step->first_new < 0))
        return place;
    if (link_is_distinct(store->target) && shape_is_not_scalar(&value->shape))
        return APPLY("reshape", with_kind(let(r, place, kind_new(CLASS_FLOAT, (Shape){0})), value),
                     size_of(&r->before, store->value));
    List *arguments = LIST(place->operands[0], size_of(&r->before, store->value));
    return expr_named(OP_APPLY, "adjoin_stored", with_subscripts(arguments, place));
}

/* Octave puts whatever else is stored in a cell array into its cells. `term` is for any other array. */
static Expr *unboxed(Reverser *r, const Stmt *store, const Expr *place, Expr *term)
{
    const Kind *value = expr_kind(store->value);
    if (place->op != OP_INDEX || expr_kind(store->target->operands[0])->class != CLASS_ANY ||
        value->class == CLASS_CELL)
        return let(r, term, value);
    Expr *is_boxed = APPLY("iscell", expr_copy(place->operands[0]));
    if (value->class == CLASS_ANY)
        is_boxed = APPLY("gt", is_boxed, remember(&r->before, APPLY("iscell", expr_copy(store->value))));
    Expr *result = new_term(value);
    const Stmt *branch = emit_if(&r->at, is_boxed);
    emit_assign(&(Builder){branch->body, branch->span}, result,
                expr_named(OP_APPLY, "adjoin_unboxed",
                           with_subscripts(list_of(expr_copy(place->operands[0])), place)));
    emit_assign(&(Builder){branch->other, branch->span}, result, term);
    return result;
}

/* Gives a place the zeros of what it held, if it held anything. */
static void clear_container_part(Reverser *r, const Stmt *store, Expr *place)
{
    if (store->step->first_new < 0) {
        emit_assign(&r->at, place, zeros_for(store->target, remember, &r->before));
        return;
    }
    const List *path = chain_path(store->target);
    Expr *zeros = keep(r->before.level, expr_var(var_new("blank", &type_dynamic)));
    Expr *existed = keep(r->before.level, expr_var(var_new("existed", &type_dynamic)));
    emit_results(&(Builder){r->before.code, store->span}, LIST(zeros, existed), "adjoin_zeros_at", NULL, path)
        ->is_guarded = false;
    Builder cleared = inside(emit_if(&r->at, existed));
    emit_assign(&cleared, place, zeros);
}

/* What a store may have made larger. A field that one element gets, they all get. */
static Expr *grown_by(const Stmt *store)
{
    const Expr *link = list_at(chain_links(store->target), store->step->first_new);
    Expr *base = link->operands[0];
    return link->op == OP_MEMBER && expr_is_op(base, OP_INDEX) ? base->operands[0] : base;
}

void reverse_store(Reverser *r, const Stmt *store)
{
    Expr *root = chain_root(store->target), *place = adjoint_of(r, &r->before, store->target);
    const Kind *value = expr_kind(store->value), *array = expr_kind(store->target->operands[0]);
    bool is_numeric = place->op == OP_INDEX &&
                      (kind_is_array(value) || (kind_is_array(array) && shape_has_elements(&array->shape)));
    Expr *term = !value->is_varied ? NULL
                                   : unboxed(r, store, place,
                                             expr_copy(is_numeric ? stored_adjoint(r, store, place) : place));
    if (term && is_numeric && value->is_full && kind_may_be_large(value) && !array->is_full)
        term = let(r, APPLY("full", term), value);
    set_put(r->live, root->var, is_varied(root));
    if (is_varied(root) && is_numeric)
        emit_assign(&r->at, place, expr_constant(0));
    else if (is_varied(root))
        clear_container_part(r, store, place);
    if (is_varied(root) && store->step->first_new >= 0 && !list_has(r->uncropped, root->var))
        crop_adjoint(r, &r->before, grown_by(store));
    if (term)
        add_adjoint(r, store->value, term);
}
