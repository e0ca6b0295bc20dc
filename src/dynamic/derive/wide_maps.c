/* Takes a step's maps to all directions: statement by statement if each has a wide form, and otherwise by a
 * loop over the directions. */
#include "dynamic/derive/wide.h"

#include "base/words.h"
#include "dynamic/kinds/builtins.h"

typedef struct {
    Deriver *deriver;
    Map *widened;       /* of Widened, by the Vars of the maps */
    const Expr *target; /* of the step */
    const Expr *result; /* of the map at hand */
    bool needs_arrays;  /* rather than adjoin_directions or containers */
} Widener;

static Widened *widen(Widener *w, Builder *at, const Expr *expr, const Expr *value);

static Widened *widened_as(Form form, Expr *expr, const Expr *plain)
{
    return NEW(Widened, expr ? form : AS_NOTHING, expr, expr_kind(plain));
}

static Expr *with_operands(const Expr *expr, const List *operands)
{
    Expr *copy = expr_shallow_copy(expr);
    FOR_EACH (Widened, operand, operands)
        copy->operands[operand_index] = operand->expr;
    return copy;
}

static bool any_has_form(const List *operands, Form form)
{
    FOR_EACH (Widened, operand, operands)
        if (operand->form == form)
            return true;
    return false;
}

static bool all_are_passive(const List *operands)
{
    FOR_EACH (Widened, operand, operands)
        if (operand->form != AS_PASSIVE)
            return false;
    return true;
}

/* What is passive among the parts of a derivative is zero. Those are every `stride`th operand from `first`.
 */
static void widen_zeros(const Widener *w, List *operands, int first, int stride)
{
    for (int i = first; i < list_length(operands); i += stride) {
        const Widened *part = list_at(operands, i);
        if (part->form == AS_PASSIVE)
            operands->pdata[i] = NEW(Widened, AS_PART, held_zeros(w->deriver, part->expr), part->kind);
    }
}

static bool joins_containers(const Expr *call, const List *operands)
{
    bool are_containers = is_one_of(call->name, "horzcat vertcat");
    FOR_EACH (Widened, operand, operands)
        are_containers &= operand->form == AS_CONTAINER ||
                          (operand->form == AS_PASSIVE && operand->kind->class == CLASS_CELL);
    return are_containers;
}

/* What builds, rearranges or reads a container is as for one direction. NULL if this is none of those. */
static Widened *widen_on_containers(const Widener *w, const Expr *expr, List *operands)
{
    const Widened *first = list_at(operands, 0);
    bool is_call = expr_is_op(expr, OP_APPLY);
    if (expr_is_op(expr, OP_CELL) || (is_call && joins_containers(expr, operands)))
        widen_zeros(w, operands, 0, 1);
    else if (expr_applies(expr, "struct"))
        widen_zeros(w, operands, 1, 2);
    else if (first->form != AS_CONTAINER || !all_are_passive(list_rest(operands, 1)) ||
             !(is_call ? builtin_has(expr->name, KEEPS_CLASS) : expr_is_link(expr)))
        return NULL;
    bool is_part = expr_is_op(expr, OP_CONTENT) || expr_is_op(expr, OP_MEMBER);
    return widened_as(is_part ? AS_PART : AS_CONTAINER,
                      with_kind(with_operands(expr, operands), kind_unknown(false)), expr);
}

/* adjoin_one_direction(rule, result, d1, p1, ...) calls a user's rule that is meant for all of them. */
static Widened *widen_vector_rule(const Widener *w, const Expr *call, List *operands)
{
    widen_zeros(w, operands, 2, 2);
    List *arguments = expr_operands(with_operands(call, operands), 0);
    list_insert(arguments, 0, directions_of(w->deriver));
    return widened_as(AS_PART, expr_named(OP_APPLY, "adjoin_wide_rule", arguments), call);
}

/* Maps ask for a derivative's size, and whether it is free of NaN. NULL if this does neither. */
static Widened *widen_question(Widener *w, const Expr *call, List *operands)
{
    const Widened *first = list_at(operands, 0);
    if (expr_applies(call, "eq") && first->form == AS_ARRAY &&
        expr_equal(call->operands[0], call->operands[1])) {
        w->needs_arrays = true;
        return widened_as(AS_PASSIVE, APPLY("eq", first->expr, expr_copy(first->expr)), call);
    }
    if (!expr_is_op(call, OP_APPLY) || !first->value || !all_are_passive(list_rest(operands, 1)) ||
        !is_one_of(call->name, "size numel ndims isscalar isempty isrow iscolumn ismatrix adjoin_leading"))
        return NULL;
    Expr *asked = with_operands(call, operands);
    asked->operands[0] = expr_copy(first->value);
    return widened_as(AS_PASSIVE, asked, call);
}

static Widened *widen_node(Widener *w, Builder *at, const Expr *expr, List *operands, const Expr *value)
{
    if (any_has_form(operands, AS_NOTHING))
        return widened_as(AS_NOTHING, NULL, expr);
    if (all_are_passive(operands))
        return widened_as(AS_PASSIVE, with_operands(expr, operands), expr);
    if (expr_applies(expr, "adjoin_one_direction"))
        return widen_vector_rule(w, expr, operands);
    Widened *special = widen_question(w, expr, operands);
    special = special ? special : widen_on_containers(w, expr, operands);
    if (special)
        return special;
    if (any_has_form(operands, AS_CONTAINER) || any_has_form(operands, AS_PART) ||
        !(expr_is_op(expr, OP_APPLY) || expr_is_op(expr, OP_INDEX)))
        return widened_as(AS_NOTHING, NULL, expr);
    w->needs_arrays = true;
    Widened result = {AS_ARRAY, NULL, expr_kind(expr), value};
    return widened_as(
        AS_ARRAY, widen_operation(w->deriver, at, expr->op == OP_APPLY ? expr->name : "", operands, &result),
        expr);
}

/* `value` is one of the primal with the same size; it may be NULL. */
static Widened *widen(Widener *w, Builder *at, const Expr *expr, const Expr *value)
{
    const Widened *known = expr->kind == EXPR_VAR ? map_get(w->widened, expr->var) : NULL;
    if (known && known->form == AS_PASSIVE)
        return widened_as(AS_PASSIVE, with_kind(known->expr, expr_kind(expr)), expr);
    if (known)
        return NEW(Widened, known->form, known->expr ? expr_copy(known->expr) : NULL, expr_kind(expr),
                   known->value);
    List *operands = list_new();
    for (int i = 0; i < expr->count; i++) {
        /* An anonymous function's text has the old names. */
        if (expr_is_op(expr, OP_LAMBDA) && map_has(w->widened, expr->operands[i]->var))
            return widened_as(AS_NOTHING, NULL, expr);
        list_add(operands, widen(w, at, expr->operands[i], NULL));
    }
    return widen_node(w, at, expr, operands, value);
}

/* Each variable gets another, since the map's own code may stand in the other arm of the step's test. */
static void widen_assignment(Widener *w, Builder *at, const Stmt *stmt)
{
    const Var *var = stmt->target->var;
    bool is_result = w->result->kind == EXPR_VAR && w->result->var == var;
    const Widened *value = widen(w, at, stmt->value, is_result ? w->target : NULL);
    Widened *own = map_get(w->widened, var);
    if (!own) {
        Var *other = var_new(var->name, value->form == AS_PASSIVE ? var->type : &type_dynamic);
        map_put(w->widened, var, own = NEW(Widened, value->form, expr_var(other)));
    }
    own->form = own->form == value->form ? own->form : AS_NOTHING;
    if (own->form != AS_NOTHING)
        emit_assign(at, expr_copy(own->expr), value->expr);
}

/* False if it has no wide form. A statement that has none is left out, as nothing may need it. */
static bool widen_block(Widener *w, Builder *at, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->kind == STMT_ASSIGN && stmt->target && stmt->target->kind == EXPR_VAR) {
            widen_assignment(w, at, stmt);
            continue;
        }
        bool is_branch = stmt->kind == STMT_IF && !expr_is_op(stmt->value, OP_ATTEMPT);
        const Widened *condition = is_branch ? widen(w, at, stmt->value, NULL) : NULL;
        if (!condition || condition->form != AS_PASSIVE)
            return false;
        const Stmt *branch = emit_if(at, condition->expr);
        if (!widen_block(w, &(Builder){branch->body, at->span}, stmt->body) ||
            !widen_block(w, &(Builder){branch->other, at->span}, stmt->other))
            return false;
    }
    return true;
}

/* NULL if it has no wide form. */
static const Widened *widen_map(Widener *w, Builder *at, const LinearMap *map)
{
    FOR_EACH (Var, input, map->inputs) {
        const Expr *source = list_at(map->sources, input_index);
        const Kind *kind = expr_kind(source);
        Form form = !kind_is_container(kind) ? AS_ARRAY : kind->may_be_empty ? AS_PART : AS_CONTAINER;
        map_put(w->widened, input, NEW(Widened, form, shadow_of(w->deriver, source), kind, source));
    }
    w->result = map->result;
    const Widened *result = widen_block(w, at, map->code) ? widen(w, at, map->result, w->target) : NULL;
    return result && result->form != AS_NOTHING && result->form != AS_PASSIVE ? result : NULL;
}

static Expr *widen_maps(Widener *w, Builder *at, const Step *step)
{
    Expr *sum = NULL;
    FOR_EACH (LinearMap, map, step->maps) {
        const Widened *term = widen_map(w, at, map);
        if (!term || (list_length(step->maps) > 1 && term->form != AS_ARRAY))
            return NULL;
        w->needs_arrays |= term->form == AS_ARRAY;
        sum = sum ? APPLY("plus", sum, term->expr) : term->expr;
    }
    return sum;
}

static List *sources_of(const Step *step)
{
    List *sources = list_new(), *variables = list_new();
    FOR_EACH (LinearMap, map, step->maps)
        FOR_EACH (Expr, source, map->sources)
            if (list_add_once(variables, source->var))
                list_add(sources, source);
    return sources;
}

/* That the derivatives of the step's sources are arrays, and that its own may be; NULL if that is known. */
static Expr *test_for_arrays(Deriver *deriver, const Stmt *stmt)
{
    Expr *test = NULL;
    FOR_EACH_OF (Expr, source, sources_of(stmt->step))
        if (!kind_is_dense(expr_kind(source)))
            test = both(test, APPLY("isnumeric", shadow_of(deriver, source)));
    const Kind *kind = expr_kind(stmt->target);
    if (!kind_is_array(kind))
        test = both(test, APPLY("isnumeric", expr_copy(stmt->target)));
    if (!kind_is_dense(kind))
        test = both(test, expr_node(OP_NOT, list_of(APPLY("issparse", expr_copy(stmt->target)))));
    return test;
}

static void apply_to_each_direction(Deriver *deriver, Builder *at, const Stmt *stmt)
{
    Expr *direction = expr_var(var_new("direction", &type_dynamic));
    Builder trip = {list_new(), at->span};
    Map *tangents = map_new();
    FOR_EACH_OF (Expr, source, sources_of(stmt->step)) {
        Expr *each =
            named(at, "each", APPLY("adjoin_wide_split", shadow_of(deriver, source), directions_of(deriver)));
        map_put(tangents, source->var,
                named(&trip, "g", expr_link(OP_CONTENT, each, LIST(expr_copy(direction)))));
    }
    Expr *results = named(at, "each", APPLY("cell", expr_constant(1), directions_of(deriver)));
    Expr *tangent = apply_maps(&trip, stmt->step, tangents);
    emit_assign(&trip, expr_link(OP_CONTENT, expr_copy(results), LIST(expr_copy(direction))), tangent);
    Stmt *loop = emit(at, STMT_LOOP);
    loop->target = direction;
    loop->limit = APPLY("colon", expr_constant(1), directions_of(deriver));
    list_add_all(loop->body, trip.block);
    emit_assign(at, shadow_of(deriver, stmt->target),
                APPLY("adjoin_wide_joined", results, expr_copy(stmt->target)));
}

void widen_mapped(Deriver *deriver, Builder *at, Stmt *stmt)
{
    list_add(at->block, stmt);
    Widener w = {deriver, map_new(), stmt->target};
    Builder wide = {list_new(), at->span};
    Expr *tangent = widen_maps(&w, &wide, stmt->step);
    if (!tangent) {
        apply_to_each_direction(deriver, at, stmt);
        return;
    }
    emit_assign(&wide, shadow_of(deriver, stmt->target), tangent);
    Expr *test = w.needs_arrays ? test_for_arrays(deriver, stmt) : NULL;
    const Stmt *branch = test ? emit_if(at, test) : NULL;
    list_add_all(branch ? branch->body : at->block, wide.block);
    if (branch)
        apply_to_each_direction(deriver, &(Builder){branch->other, at->span}, stmt);
}
