/* Writes the backward sweep, from the last statement to the first. An adjoint exists only while its variable
 * is useful, so its first term is assigned rather than added, and zeros are made only where paths meet. */
#include "dynamic/derive/growth.h"
#include "dynamic/derive/tape.h"
#include "dynamic/kinds/builtins.h"

enum { LONGEST_TESTED = 32 };

typedef struct {
    Deriver *deriver;
    Tape tape;
    Builder at;          /* in the backward sweep */
    VarSet *live;        /* the variables whose adjoints exist there */
    List *uncropped;     /* of Var: their adjoints may be larger than they are */
    Point before, after; /* the statement at hand */
} Reverser;

static Expr *adjoint_of(Reverser *r, const Point *point, const Expr *chain)
{
    Expr *root = shadow_of(r->deriver, chain_root(chain));
    Expr *adjoint = chain_rerooted(chain, root);
    for (Expr *link = adjoint; expr_is_link(link); link = link->operands[0])
        for (int i = 1; i < link->count; i++)
            link->operands[i] = recalled(point, link->operands[i]);
    return adjoint;
}

static Expr *sum_of(const Kind *kind, Expr *a, Expr *b)
{
    return APPLY(kind_is_array(kind) ? "plus" : "adjoin_add", expr_copy(a), b);
}

static Expr *let(Reverser *r, Expr *value, const Kind *like)
{
    Expr *target = with_kind(expr_var(var_new("t", &type_dynamic)),
                             kind_new(kind_is_array(like) ? CLASS_FLOAT : CLASS_ANY, like->shape));
    emit_assign(&r->at, target, with_kind(value, expr_kind(target)));
    return target;
}

static void accumulate(Reverser *r, const Expr *source, Expr *term)
{
    Expr *adjoint = shadow_of(r->deriver, source);
    emit_assign(&r->at, adjoint,
                set_has(r->live, source->var) ? sum_of(expr_kind(source), adjoint, term) : term);
    set_put(r->live, source->var, true);
}

static void require_adjoint(Reverser *r, const Point *point, const Expr *variable)
{
    if (!set_has(r->live, variable->var))
        accumulate(r, variable, zeros_for(variable, remember, (Point *)point));
}

static void require_all(Reverser *r, const Point *point, const VarSet *wanted)
{
    FOR_EACH_OF (Var, var, set_less(&r->deriver->useful, wanted, r->live))
        require_adjoint(r, point, expr_var(var));
}

typedef struct {
    Reverser *r;
    const Var *input;
    Expr *adjoint;
    Map *own; /* the variables that the map's code assigns */
} Splice;

static bool is_from_map(const Expr *expr, const void *context)
{
    const Splice *splice = context;
    return expr->kind == EXPR_VAR && (expr->var == splice->input || map_has(splice->own, expr->var));
}

/* To keep an array only for its size would make the next store into it copy it. */
static bool hoist_query(Builder *at, Stmt *stmt, void *context)
{
    (void)at;
    Splice *splice = context;
    bool is_query = stmt->kind == STMT_ASSIGN && stmt->target && !expr_is_link(stmt->target) &&
                    expr_is_op(stmt->value, OP_APPLY) && builtin_has(stmt->value->name, IS_QUERY) &&
                    !expr_any(stmt->value, is_from_map, splice);
    FOR_EACH_OF (Expr, target, is_query ? assigned_by(stmt) : NULL)
        keep(splice->r->after.level, target);
    if (is_query)
        list_add(splice->r->after.code, stmt);
    return is_query;
}

static void connect_variable(Expr **slot, void *context)
{
    const Splice *splice = context;
    if ((*slot)->var == splice->input)
        *slot = with_kind(splice->adjoint, expr_kind(*slot));
    else if (!map_has(splice->own, (*slot)->var))
        *slot = recalled(&splice->r->before, *slot);
}

static void reverse_mapped(Reverser *r, const Stmt *stmt)
{
    FOR_EACH (LinearMap, map, stmt->step->maps) {
        Splice splice = {r, list_at(map->inputs, 0), shadow_of(r->deriver, stmt->target), map_new()};
        FOR_EACH_STMT (inner, map->code)
            FOR_EACH_OF (Expr, target, assigned_by(inner))
                map_add(splice.own, target->var);
        block_rewrite(map->code, hoist_query, &splice);
        rewrite_map(map, connect_variable, &splice);
        list_add_all(r->at.block, map->code);
        accumulate(r, list_at(map->sources, 0), map->result);
    }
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

static bool may_be_large(const Kind *kind)
{
    for (int i = 0; i < kind->shape.rank; i++)
        if (amount_at_most(kind->shape.extents[i], amount_of(8)))
            return false;
    return true;
}

/* The adjoint of a large sparse matrix may be an adjoin_outer, which cannot be assigned into a plain array.
 * That of a value known to be full never is. */
static bool may_be_outer(const Kind *kind)
{
    return !kind->is_full && (kind_is_array(kind) || kind->class == CLASS_ANY) && may_be_large(kind);
}

static List *with_subscripts(List *arguments, const Expr *place)
{
    FOR_EACH_OF (Expr, subscript, expr_operands(place, 1))
        list_add(arguments, expr_is_op(subscript, OP_WHOLE) ? expr_text(":") : expr_copy(subscript));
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

static void reverse_read(Reverser *r, const Expr *chain, Expr *term)
{
    if (!expr_is_link(chain)) {
        accumulate(r, chain, term);
        return;
    }
    Expr *root = chain_root(chain);
    bool is_first = !set_has(r->live, root->var);
    if (is_first && chain->op == OP_INDEX && chain->operands[0] == root && chain->count == 2 &&
        expr_is_op(chain->operands[1], OP_WHOLE)) {
        accumulate(r, root,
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
        emit_assign(&at, place, is_first ? term : sum_of(expr_kind(chain), place, term));
        return;
    }
    Builder general = at;
    Expr *is_distinct = needs_sorting(chain) ? NULL : test_for_distinct(place);
    if (is_distinct) {
        const Stmt *branch = emit_if(&at, is_distinct);
        emit_assign(&(Builder){branch->body, branch->span}, place, sum_of(expr_kind(chain), place, term));
        general.block = branch->other;
    }
    List *arguments = with_subscripts(LIST(place->operands[0], term), place);
    Expr *subscripts = expr_var(var_new("where", &type_dynamic)),
         *sums = expr_var(var_new("sums", &type_dynamic));
    emit_results(&general, LIST(subscripts, sums), "adjoin_gather", NULL, arguments)->is_guarded = false;
    emit_assign(&general,
                expr_node(OP_INDEX, LIST(expr_copy(place->operands[0]),
                                         expr_node(OP_CONTENT, LIST(subscripts, expr_node(OP_WHOLE, NULL))))),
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
static void crop(Reverser *r, const Point *point, const Expr *chain)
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

/* Gives a place the zeros of what it held, if it held anything. */
static void clear_container_part(Reverser *r, const Stmt *store, Expr *place)
{
    if (store->step->first_new < 0) {
        emit_assign(&r->at, place, zeros_for(store->target, remember, &r->before));
        return;
    }
    List *path = list_of(chain_root(store->target));
    FOR_EACH_OF (Expr, link, chain_links(store->target)) {
        List *subscripts = list_new();
        FOR_EACH_OF (Expr, subscript, expr_operands(link, 1))
            list_add(subscripts, expr_is_op(subscript, OP_WHOLE) ? expr_text(":") : subscript);
        list_add_all(path, LIST(expr_text(link->op == OP_MEMBER  ? "."
                                          : link->op == OP_INDEX ? "()"
                                                                 : "{}"),
                                expr_node(OP_CELL, subscripts)));
    }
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

static void reverse_store(Reverser *r, const Stmt *store)
{
    Expr *root = chain_root(store->target), *place = adjoint_of(r, &r->before, store->target);
    const Kind *value = expr_kind(store->value), *array = expr_kind(store->target->operands[0]);
    bool is_numeric = place->op == OP_INDEX &&
                      (kind_is_array(value) || (kind_is_array(array) && shape_has_elements(&array->shape)));
    Expr *term = !value->is_varied
                     ? NULL
                     : let(r, expr_copy(is_numeric ? stored_adjoint(r, store, place) : place), value);
    if (term && is_numeric && value->is_full && may_be_large(value) && !array->is_full)
        term = let(r, APPLY("full", term), value);
    set_put(r->live, root->var, is_varied(root));
    if (is_varied(root) && is_numeric)
        emit_assign(&r->at, place, expr_constant(0));
    else if (is_varied(root))
        clear_container_part(r, store, place);
    if (is_varied(root) && store->step->first_new >= 0 && !list_has(r->uncropped, root->var))
        crop(r, &r->before, grown_by(store));
    if (term)
        accumulate(r, store->value, term);
}

static void reverse_call(Reverser *r, Stmt *call)
{
    const Instance *callee = call->step->callee;
    List *results = expr_operands(call->target, 0);
    Expr *tape = keep(r->after.level, expr_var(var_new("tape", &type_dynamic)));
    List *adjoints = list_of(tape), *terms = list_new(), *varied = list_new();
    FOR_EACH (Expr, result, results) {
        if (is_varied(result)) {
            require_adjoint(r, &r->after, result);
            list_add(adjoints, shadow_of(r->deriver, result));
            set_put(r->live, result->var, false);
        }
    }
    FOR_EACH (Expr, argument, call->arguments) {
        if (is_varied(argument)) {
            list_add(varied, argument);
            list_add(terms, expr_var(var_new("t", &type_dynamic)));
        }
    }
    emit_results(&r->at, terms, instance_name(r->deriver, callee, "ret_"),
                 callee ? NULL : recalled(&r->before, call->limit), adjoints);
    FOR_EACH (Expr, argument, varied)
        accumulate(r, argument, list_at(terms, argument_index));
    list_add(results, tape);
    int number = call->number;
    *call = *emit_results(&(Builder){list_new(), call->span}, results,
                          instance_name(r->deriver, callee, "rec_"), call->value, call->arguments);
    call->number = number;
}

static void reverse_global(Reverser *r, const Stmt *stmt)
{
    Expr *blank = expr_named(OP_APPLY, "horzcat", NULL);
    if (stmt->step->form == STEP_READ_GLOBAL) {
        Expr *global = shadow_of(r->deriver, stmt->value), *term = shadow_of(r->deriver, stmt->target);
        emit_assign(&r->at, global, APPLY("adjoin_add", APPLY("adjoin_or_zeros", global, term), term));
        return;
    }
    Expr *global = shadow_of(r->deriver, stmt->target);
    if (is_varied(stmt->value))
        accumulate(r, stmt->value, APPLY("adjoin_or_zeros", global, recalled(&r->before, stmt->value)));
    emit_assign(&r->at, global, blank);
}

static void reverse_step(Reverser *r, Stmt *stmt)
{
    StepForm form = stmt->step->form;
    if (form == STEP_CALL) {
        reverse_call(r, stmt);
        return;
    }
    FOR_EACH_OF (Expr, target, assigned_by(stmt))
        set_put(r->live, target->var, false);
    if (form == STEP_MAPPED)
        reverse_mapped(r, stmt);
    else if (form == STEP_READ && is_varied(stmt->value))
        reverse_read(r, stmt->value, shadow_of(r->deriver, stmt->target));
    else if (form == STEP_STORE)
        reverse_store(r, stmt);
    else if (form == STEP_READ_GLOBAL || form == STEP_WRITE_GLOBAL)
        reverse_global(r, stmt);
}

static void reverse_block(Reverser *r, Block *block, Level *level);

static void reverse_branch(Reverser *r, Stmt *branch)
{
    Point before = r->before;
    Builder outer = r->at;
    bool is_attempt = expr_is_op(branch->value, OP_ATTEMPT);
    Expr *condition = is_attempt ? keep(before.level, expr_var(var_new("succeeded", &type_dynamic)))
                                 : recalled(&before, branch->value);
    Stmt *backward = emit_if(&outer, condition);
    VarSet *live[] = {r->live, set_copy(r->live)};
    Block *const forwards[] = {branch->body, branch->other}, *const backwards[] = {backward->body,
                                                                                   backward->other};
    for (int arm = 0; arm < 2; arm++) {
        r->live = live[arm];
        r->at.block = backwards[arm];
        reverse_block(r, forwards[arm], before.level);
        live[arm] = r->live;
        live[arm] = r->live; /* an inner branch leaves another set */
        if (is_attempt)
            emit_assign(&(Builder){forwards[arm], branch->span}, condition, expr_constant(!arm));
    }
    for (int arm = 0; arm < 2; arm++) {
        r->live = live[arm];
        r->at.block = backwards[arm];
        require_all(r, &before, live[1 - arm]);
    }
    r->at = outer;
}

static void reverse_trips(Reverser *r, Stmt *loop)
{
    Point before = r->before, after = r->after;
    Builder outer = r->at;
    const VarSet *head = map_get(r->deriver->useful.heads, loop);
    require_all(r, &after, head);
    int cropped_outside = list_length(r->uncropped);
    FOR_EACH_OF (Var, var, growing_freely(&r->deriver->useful, loop))
        list_add_once(r->uncropped, var);

    Level *level = level_new(&r->tape, before.level, loop);
    Stmt *backward = reverse_loop(level, &before, &after);
    list_add(outer.block, backward);
    r->at.block = backward->body;
    reverse_block(r, loop->body, level);
    Point start = {&r->tape, level, loop->number + 1, list_new()};
    require_all(r, &start, head);
    list_add_all(start.code, loop->body);
    loop->body = start.code;
    level_close(level, backward->body);

    r->at = outer;
    FOR_EACH_OF (Var, var, list_rest(r->uncropped, cropped_outside))
        crop(r, &before, expr_var(var));
    list_truncate(r->uncropped, cropped_outside);
}

static void reverse_block(Reverser *r, Block *block, Level *level)
{
    List *pieces = list_new();
    FOR_EACH_REVERSED (Stmt, stmt, block) {
        if (!map_has(r->deriver->useful.kept, stmt) || stmt->kind == STMT_BREAK ||
            (stmt->kind == STMT_IF && list_length(stmt->body) &&
             ((Stmt *)list_at(stmt->body, 0))->kind == STMT_BREAK)) {
            list_add(pieces, list_of(stmt));
            continue;
        }
        Point before = r->before = (Point){&r->tape, level, stmt->number, list_new()};
        Point after = r->after = (Point){&r->tape, level, last_number(stmt) + 1, list_new()};
        if (stmt->kind == STMT_IF)
            reverse_branch(r, stmt);
        else if (stmt->kind == STMT_LOOP)
            reverse_trips(r, stmt);
        else
            reverse_step(r, stmt);
        list_add_all(pieces, LIST(after.code, list_of(stmt), before.code));
    }
    list_truncate(block, 0);
    FOR_EACH_REVERSED (Block, piece, pieces)
        list_add_all(block, piece);
}

List *make_sweeps(Deriver *deriver, const Instance *instance)
{
    Routine *forward = instance->routine;
    Routine *backward = routine_new(instance_name(deriver, instance, "ret_"), forward->span);
    Reverser r = {deriver,
                  {survey_usage(forward), .levels = list_new()},
                  {backward->body, {0}},
                  set_of(&deriver->useful, NULL),
                  list_new()};
    Level *level = level_new(&r.tape, NULL, NULL);
    level->slot = expr_var(var_new("tape", &type_dynamic));
    list_add(backward->parameters, level->slot->var);
    FOR_EACH (Var, result, forward->results) {
        if (is_varied_variable(result)) {
            list_add(backward->parameters, shadow_of(deriver, expr_var(result))->var);
            set_put(r.live, result, true);
        }
    }
    clear_globals(deriver, &r.at, instance);
    reverse_block(&r, forward->body, level);
    Point start = {&r.tape, level, 0, list_new()};
    bool is_outermost = instance == list_at(deriver->program->instances, 0) && !deriver->derivation.is_inner;
    FOR_EACH (Var, parameter, forward->parameters) {
        if (is_varied_variable(parameter)) {
            require_adjoint(&r, &start, expr_var(parameter));
            Expr *adjoint = shadow_of(deriver, expr_var(parameter));
            if (is_outermost && may_be_outer(expr_kind(expr_var(parameter))))
                emit_assign(&r.at, adjoint, APPLY("adjoin_plain", expr_copy(adjoint)));
            adjoint->var->type = parameter->type;
            list_add(backward->results, adjoint->var);
        }
    }
    level_close(level, backward->body);
    prune(backward);

    Routine *recording = routine_new(instance_name(deriver, instance, "rec_"), forward->span);
    recording->parameters = forward->parameters;
    recording->results = list_copy(forward->results);
    list_add(recording->results, level->slot->var);
    recording->body = start.code;
    list_add_all(recording->body, forward->body);
    write_records(&r.tape, recording->body);
    return LIST(recording, backward);
}
