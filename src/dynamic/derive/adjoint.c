/* Writes the backward sweep, from the last statement to the first. An adjoint exists only while its variable
 * is useful, so its first term is assigned rather than added, and zeros are made only where paths meet. */
#include "dynamic/derive/growth.h"
#include "dynamic/derive/reverser.h"
#include "dynamic/kinds/builtins.h"

Expr *adjoint_sum(const Kind *kind, Expr *a, Expr *b)
{
    return APPLY(kind_is_array(kind) ? "plus" : "adjoin_add", expr_copy(a), b);
}

void add_adjoint(Reverser *r, const Expr *source, Expr *term)
{
    Expr *adjoint = shadow_of(r->deriver, source);
    emit_assign(&r->at, adjoint,
                set_has(r->live, source->var) ? adjoint_sum(expr_kind(source), adjoint, term) : term);
    set_put(r->live, source->var, true);
}

void require_adjoint(Reverser *r, const Point *point, const Expr *variable)
{
    if (!set_has(r->live, variable->var))
        add_adjoint(r, variable, zeros_for(variable, remember, (Point *)point));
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
        add_adjoint(r, list_at(map->sources, 0), map->result);
    }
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
        add_adjoint(r, argument, list_at(terms, argument_index));
    list_add(results, tape);
    int number = call->number;
    *call = *emit_results(&(Builder){list_new(), call->span}, results,
                          instance_name(r->deriver, callee, "rec_"), call->value, call->arguments);
    call->number = number;
}

static void reverse_global(Reverser *r, const Stmt *stmt)
{
    Expr *blank = expr_blank();
    if (stmt->step->form == STEP_READ_GLOBAL) {
        Expr *global = shadow_of(r->deriver, stmt->value), *term = shadow_of(r->deriver, stmt->target);
        emit_assign(&r->at, global, APPLY("adjoin_add", APPLY("adjoin_or_zeros", global, term), term));
        return;
    }
    Expr *global = shadow_of(r->deriver, stmt->target);
    if (is_varied(stmt->value))
        add_adjoint(r, stmt->value, APPLY("adjoin_or_zeros", global, recalled(&r->before, stmt->value)));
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
        crop_adjoint(r, &before, expr_var(var));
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
