/* Writes the statements of the specialised program. */
#include "dynamic/specialise/specialiser.h"

Expr *number(double value)
{
    return with_kind(expr_constant(value), kind_number(amount_of(value)));
}

Expr *quoted(const char *text)
{
    return with_kind(expr_text(text), kind_text(text));
}

Expr *passive(const Expr *value)
{
    return is_varied(value) ? with_kind(value, kind_passive(expr_kind(value))) : (Expr *)value;
}

List *all_passive(const List *values)
{
    List *passives = list_new();
    FOR_EACH (Expr, value, values)
        list_add(passives, passive(value));
    return passives;
}

Expr *constant_of(const Kind *kind)
{
    if (kind->is_varied || kind->may_be_unset || kind->is_zero)
        return NULL;
    if (kind->class == CLASS_TEXT && kind->text && *kind->text)
        return quoted(kind->text);
    if (!kind_is_scalar(kind) || !kind_is_constant(kind))
        return NULL;
    double value = kind->entries[0].offset;
    Kind *own = kind_copy(kind);
    own->home = NULL;
    return with_kind(
        kind->class == CLASS_LOGICAL ? expr_integer(&type_bool, value != 0) : expr_constant(value), own);
}

Expr *new_variable(const char *name, const Kind *kind)
{
    return expr_var(var_new(name, &kind->type));
}

Step *step_new(StepForm form)
{
    return NEW(Step, form, list_new(), .first_new = -1);
}

/* What is made from tainted text is tainted too. A part that is known by itself says so by itself. */
static const Kind *kind_from(const Expr *value, const Kind *kind)
{
    bool is_tainted = false;
    for (; expr_is_link(value); value = value->operands[0]) {
        const Kind *base = expr_kind(value->operands[0]);
        is_tainted |= base->is_tainted || (!base->parts && holds_taint(base));
    }
    for (int i = 0; expr_is_op(value, OP_APPLY) && !kind->parts && i < value->count; i++)
        is_tainted |=
            holds_taint(expr_kind(value->operands[i])) ||
            (is_spread(value->operands[i]) && holds_taint(expr_kind(value->operands[i]->operands[0])));
    return is_tainted ? kind_tainted(kind) : kind;
}

/* Made once, before any loop, and so never recorded on a trip. NULL unless it is a range of constants. */
static Expr *constant_range(Specialiser *s, Expr *value, const Kind *kind)
{
    if (!expr_applies(value, "colon"))
        return NULL;
    GString *key = text_new();
    for (int i = 0; i < value->count; i++) {
        if (value->operands[i]->kind != EXPR_REAL)
            return NULL;
        g_string_append_printf(key, "%La:", expr_real(value->operands[i]));
    }
    if (!map_has(s->ranges.by_bounds, key->str)) {
        Expr *range = new_variable("span", kind_named(kind, 0));
        emit_assign(&(Builder){s->ranges.code, s->at.span}, range, with_kind(value, expr_kind(range)));
        map_put(s->ranges.by_bounds, key->str, range);
    }
    return map_get(s->ranges.by_bounds, key->str);
}

Expr *let(Specialiser *s, Expr *value, const Kind *kind, Step *step)
{
    Expr *constant = step ? NULL : constant_of(kind);
    constant = constant || step ? constant : constant_range(s, value, kind);
    if (constant)
        return constant;
    if (!step && kind_is_constant(kind) && kind->count > 1 && kind->class == CLASS_FLOAT &&
        !kind->may_be_unset) {
        List *entries = list_new();
        for (int i = 0; i < kind->count; i++)
            list_add(entries, number(kind->entries[i].offset));
        value = expr_applies(value, "colon") ? value : expr_named(OP_APPLY, "horzcat", entries);
    }
    Expr *target = new_variable("t", kind_named(kind_from(value, kind), s->loops));
    Stmt *stmt = emit_assign(&s->at, target, with_kind(value, expr_kind(target)));
    /* A copy keeps its source's kind, which says whether a derivative comes with it. */
    stmt->value = value->kind == EXPR_VAR ? value : stmt->value;
    stmt->step = step;
    stmt->is_guarded = s->is_attempting;
    return target;
}

Expr *as_variable(Specialiser *s, Expr *value)
{
    if (value->kind == EXPR_VAR)
        return value;
    Expr *target = new_variable("t", expr_kind(value));
    emit_assign(&s->at, target, value);
    return target;
}

List *emit_passive(Specialiser *s, Expr *value, const List *kinds, int wanted, bool has_effects)
{
    if (wanted == 1 && !has_effects)
        return list_of(let(s, value, list_at(kinds, 0), NULL));
    List *targets = list_new();
    for (int i = 0; i < wanted; i++) {
        const Kind *kind = list_at(kinds, i);
        kind = kind_from(value, kind ? kind : kind_unknown(false));
        list_add(targets, new_variable("t", kind_named(kind, s->loops)));
    }
    Stmt *stmt = emit(&s->at, STMT_ASSIGN);
    stmt->target = wanted > 1 ? expr_node(OP_TARGETS, targets) : list_at(targets, 0);
    stmt->value = value;
    stmt->is_guarded = has_effects || s->is_attempting || !wanted;
    FOR_EACH (Expr, target, has_effects ? NULL : targets)
        targets->pdata[target_index] =
            constant_of(expr_kind(target)) ? constant_of(expr_kind(target)) : target;
    return targets;
}

static bool is_constant(const Expr *value, double constant)
{
    return !expr_kind(value)->is_zero && amount_is(kind_value(expr_kind(value)), constant) &&
           expr_kind(value)->class == CLASS_FLOAT;
}

/* The argument that a call only hands back; NULL if there is none. */
static Expr *unchanged_argument(const char *name, const List *arguments, const Kind *result)
{
    int count = list_length(arguments);
    Expr *a = list_at(arguments, 0), *b = list_at(arguments, 1);
    if (!count || any_spread(arguments))
        return NULL;
    const Kind *kind = expr_kind(a);
    bool is_product = count == 2 && (g_str_equal(name, "times") || g_str_equal(name, "mtimes"));
    if (is_product && is_constant(a, 1) && expr_kind(b)->class == CLASS_FLOAT)
        return b;
    if (count == 1 && (g_str_equal(name, "horzcat") || g_str_equal(name, "vertcat")))
        return a;
    if (g_str_equal(name, "reshape") && result->shape.rank && shapes_equal(&kind->shape, &result->shape))
        return a;
    if (kind->class != CLASS_FLOAT)
        return NULL;
    if (is_product || (count == 2 && (g_str_equal(name, "power") || g_str_equal(name, "rdivide"))))
        return is_constant(b, 1) ? a : NULL;
    if (g_str_equal(name, "sum") && count == 2 && shape_is_constant(&kind->shape))
        return shapes_equal(&kind->shape, &result->shape) ? a : NULL;
    bool is_same = (kind->is_real && (g_str_equal(name, "real") || g_str_equal(name, "conj"))) ||
                   (kind->is_full && g_str_equal(name, "full")) ||
                   (kind_is_scalar(kind) && (g_str_equal(name, "transpose") || g_str_equal(name, "sum")));
    return count == 1 && is_same ? a : NULL;
}

List *compute_all(Specialiser *s, const char *name, const List *arguments, int results)
{
    const Builtin *builtin = find_builtin(name);
    List *passives = all_passive(arguments);
    List *kinds = infer_call(name, passives, results);
    Expr *same = results == 1 ? unchanged_argument(name, passives, list_at(kinds, 0)) : NULL;
    if (same)
        return list_of(same);
    bool writes_numbers = builtin && builtin->class == CLASS_ANY && (builtin->traits & IS_FLAT) &&
                          (builtin->traits & TAKES_ANY_NUMBER);
    if (writes_numbers && any_varied(arguments))
        kinds->pdata[0] = (void *)kind_tainted(list_at(kinds, 0));
    List *values = emit_passive(s, expr_named(OP_APPLY, name, passives), kinds, results,
                                !builtin || (builtin->traits & HAS_EFFECTS));
    /* error('') and its like return. */
    const Kind *message = list_length(arguments) ? expr_kind(list_at(arguments, 0)) : NULL;
    if (builtin && (builtin->traits & NEVER_RETURNS))
        s->is_unreachable |= !g_str_equal(name, "error") || (message && message->text && *message->text);
    return values;
}

Expr *zeros_like(Specialiser *s, Expr *value)
{
    const Kind *kind = expr_kind(value);
    if (kind_is_array(kind) && kind_is_scalar(kind))
        return number(0);
    if (kind_is_array(kind) && kind->is_full)
        return let(s, APPLY("zeros", COMPUTE(s, "size", value)), kind_plain(CLASS_FLOAT, kind->shape), NULL);
    return let(s, APPLY("adjoin_zeros", passive(value)),
               kind_new(kind_is_array(kind) ? CLASS_FLOAT : CLASS_ANY, kind->shape), NULL);
}

Expr *as_zero(Specialiser *s, Expr *value)
{
    Kind *kind = kind_copy(expr_kind(value));
    kind->is_zero = true;
    kind->count = 0;
    return with_kind(as_variable(s, value), kind);
}

Expr *spread_of(Expr *cells)
{
    return with_kind(expr_contents(cells), kind_unknown(is_varied(cells)));
}

List *refuse_results(Specialiser *s, Expr *call, int results, const char *cause, const char *remedy)
{
    List *targets = list_new();
    for (int i = 0; i < MAX(results, 1); i++)
        list_add(targets, new_variable("t", kind_named(kind_unknown(true), s->loops)));
    Stmt *stmt = emit_assign(&s->at, results > 1 ? expr_node(OP_TARGETS, targets) : list_at(targets, 0),
                             call ? call : expr_blank());
    FOR_EACH (Expr, target, targets)
        map_add(s->refused, target->var);
    stmt->is_guarded = call != NULL;
    stmt->step = step_new(STEP_REFUSED);
    stmt->step->refusal = NEW(Diagnostic, SEVERITY_ERROR, s->at.span, cause, remedy);
    stmt->target = call ? stmt->target : NULL;
    stmt->step->is_precaution = in_rule(s) && s->branches > s->frame->branches;
    s->refusals++;
    s->is_unreachable |= !call;
    return targets;
}

void refuse_outright(Specialiser *s, const Diagnostic *refusal)
{
    refuse_results(s, NULL, 0, NULL, NULL);
    ((Stmt *)list_last(s->at.block))->step->refusal = refusal;
}

const Kind *kind_mapped(const Kind *kind)
{
    Kind *mapped = kind_copy(kind);
    mapped->is_varied = true;
    mapped->is_whole = mapped->is_zero = false;
    mapped->count = kind_is_constant(kind) ? 0 : kind->count;
    return mapped;
}

static Expr *derivative_input(const Specialiser *s, const Expr *value)
{
    const Kind *kind = expr_kind(value);
    Kind *input = kind_new(kind_is_array(kind)         ? CLASS_FLOAT
                           : kind->class == CLASS_CELL ? CLASS_CELL
                                                       : CLASS_ANY,
                           kind->shape);
    input->is_real = kind->is_real && s->job->mode == MODE_TANGENT;
    return new_variable("d", input);
}

Mapping map_open(Specialiser *s, Step *step, const Expr *target, const List *sources)
{
    Mapping mapping = {NEW(LinearMap, list_copy(sources), list_new(), list_new()), list_new(), s->at.block};
    FOR_EACH_OF (Expr, value, s->job->mode == MODE_TANGENT ? sources : LIST(target)) {
        list_add(mapping.inputs, derivative_input(s, value));
        list_add(mapping.map->inputs, ((Expr *)list_last(mapping.inputs))->var);
    }
    list_add(step->maps, mapping.map);
    s->at.block = mapping.map->code;
    return mapping;
}

void map_close(Specialiser *s, const Mapping *mapping, Expr *result)
{
    mapping->map->result = result;
    FOR_EACH_STMT (stmt, mapping->map->code)
        stmt->is_guarded = false;
    s->at.block = mapping->outer;
}

Expr *as_varied(Specialiser *s, Expr *value)
{
    Kind *kind = kind_copy(expr_kind(value));
    kind->is_varied = true;
    return is_varied(value) ? value : let(s, as_variable(s, value), kind, step_new(STEP_READ));
}

Expr *with_derivative(Specialiser *s, Expr *value, const Kind *kind, Expr *tangent)
{
    if (!is_varied(tangent))
        return value;
    Step *step = step_new(STEP_MAPPED);
    Expr *target = let(s, passive(value), kind, step);
    Mapping mapping = map_open(s, step, target, list_of(tangent));
    map_close(s, &mapping, list_at(mapping.inputs, 0));
    return target;
}
