/* What rules are written with. runtime/matlab/rules/README.md describes each. */
#include "dynamic/specialise/specialiser.h"

static Expr *operand(Specialiser *s, const Expr *call, int position)
{
    return evaluate_one(s, call->operands[position]);
}

static List *fixed(Specialiser *s, const Expr *call)
{
    return all_passive(evaluate_operands(s, call, 0, WANT_LIKELY_ONE));
}

static List *parted(Specialiser *s, const Expr *call)
{
    Expr *value = operand(s, call, 0);
    return LIST(passive(value), is_varied(value) ? value : as_zero(s, zeros_like(s, value)));
}

/* The kind of a value that has a derivative like this one's. */
static const Kind *kind_joined(const Kind *value, const Kind *tangent)
{
    Kind *kind = kind_copy(value->class == CLASS_ANY ? kind_general(tangent) : value);
    kind->shape = shape_is_constant(&tangent->shape) || value->class == CLASS_ANY || !value->shape.rank
                      ? tangent->shape
                      : value->shape;
    kind->is_real = value->is_real;
    kind->is_full = value->is_full;
    return kind_mapped(kind_active(kind));
}

static List *join(Specialiser *s, const Expr *call)
{
    Expr *value = passive(operand(s, call, 0)), *tangent = operand(s, call, 1);
    return list_of(with_derivative(s, value, kind_joined(expr_kind(value), expr_kind(tangent)), tangent));
}

static Expr *apply_passively(Specialiser *s, const Expr *lambda, Expr *argument)
{
    List *captured = list_new();
    for (int i = 0; i < lambda->count; i++) {
        const Expr *value = read_variable(s, lambda->operands[i]->var);
        list_add(captured, value ? passive(value) : NULL);
    }
    s->call = lambda;
    return first_of(s, inline_routine(s, lambda->routine, captured, list_of(argument), 1, NULL));
}

/* linear(value, x, forward, transposed, ...), or linear(x, forward, transposed) for a map that gives the
 * value too. */
static List *linear(Specialiser *s, const Expr *call)
{
    int first = call->count % 3;
    List *sources = list_new();
    for (int i = first; i < call->count; i += 3)
        list_add(sources, operand(s, call, i));
    Expr *value = passive(first ? operand(s, call, 0)
                                : apply_passively(s, call->operands[1], passive(list_at(sources, 0))));
    const Kind *kind = expr_kind(value);
    if (!any_varied(sources) || kind->class == CLASS_INTEGER)
        return list_of(value);
    Step *step = step_new(STEP_MAPPED);
    Expr *target = let(s, value, kind_mapped(kind_active(kind)), step);
    FOR_EACH (Expr, source, sources) {
        if (!is_varied(source))
            continue;
        Mapping mapping = map_open(s, step, target, list_of(source));
        const Expr *lambda = call->operands[first + 3 * source_index + 1 + (s->job->mode == MODE_REVERSE)];
        map_close(s, &mapping, apply_passively(s, lambda, list_at(mapping.inputs, 0)));
    }
    return list_of(target);
}

static List *truth(Specialiser *s, bool is_true)
{
    return compute_all(s, is_true ? "true" : "false", NULL, 1);
}

static List *varies(Specialiser *s, const Expr *call)
{
    return truth(s, is_varied(operand(s, call, 0)));
}

static Expr *activity_of(Specialiser *s, const Kind *kind)
{
    if (!kind->is_varied || !kind->parts)
        return list_at(truth(s, kind->is_varied), 0);
    List *items = list_new();
    FOR_EACH (Part, part, kind->parts) {
        Expr *inner = activity_of(s, part->kind);
        if (kind->class == CLASS_CELL)
            list_add(items, inner);
        else if (part->key && kind_part(kind, part->key) == part)
            list_add_all(items, LIST(part->key, make_cell(s, list_of(inner))));
    }
    return kind->class == CLASS_CELL
               ? make_cell(s, items)
               : let(s, expr_named(OP_APPLY, "struct", items), kind_unknown(false), NULL);
}

static List *varied_parts(Specialiser *s, const Expr *call)
{
    return list_of(activity_of(s, expr_kind(operand(s, call, 0))));
}

static List *varied_globals(Specialiser *s, const Expr *call)
{
    (void)call;
    return list_of(make_cell(s, LIST(active_global_names(s), quoted(global_suffix(s)))));
}

static List *surely(Specialiser *s, const Expr *call)
{
    int length = list_length(s->at.block);
    List *before = list_copy(s->frame->values);
    bool is_sure = decision(evaluate_condition(s, call->operands[0])) == 1;
    list_truncate(s->at.block, length);
    s->frame->values = before;
    return truth(s, is_sure);
}

static List *reduced(Specialiser *s, const Expr *call)
{
    return list_of(reduce_to(s, operand(s, call, 0), operand(s, call, 1)));
}

static List *expanded(Specialiser *s, const Expr *call)
{
    return list_of(expand_to(s, operand(s, call, 0), operand(s, call, 1)));
}

static List *mask(Specialiser *s, const Expr *call)
{
    return list_of(masked(s, operand(s, call, 0), operand(s, call, 1)));
}

static List *like(Specialiser *s, const Expr *call)
{
    Expr *value = as_variable(s, operand(s, call, 0));
    const Kind *model = expr_kind(operand(s, call, 1));
    Kind *kind = kind_copy(expr_kind(value));
    kind->class = kind->class == CLASS_ANY && kind_is_array(model) ? CLASS_FLOAT : kind->class;
    kind->shape = model->shape;
    kind->count = 0;
    return list_of(with_kind(value, kind));
}

static List *distinct(Specialiser *s, const Expr *call)
{
    Expr *positions = as_variable(s, operand(s, call, 0));
    Kind *kind = kind_copy(expr_kind(positions));
    kind->class = CLASS_FLOAT;
    kind->is_distinct = true;
    return list_of(with_kind(positions, kind));
}

static List *captured(Specialiser *s, const Expr *call)
{
    return list_of(captured_by(s, operand(s, call, 0)));
}

static List *deferred(Specialiser *s, const Expr *call, int results)
{
    const List *values = evaluate_operands(s, call, 0, WANT_ALL);
    return call_deferred(s, list_at(values, 0), list_rest(values, 1), results);
}

static List *passively(Specialiser *s, const Expr *call, int results)
{
    const List *values = evaluate_operands(s, call, 0, WANT_ALL);
    return compute_all(s, expr_kind(list_at(values, 0))->name, list_rest(values, 1), results);
}

static List *unsupported(Specialiser *s, const Expr *call)
{
    const Frame *rule = s->frame;
    while (rule->caller->routine->file && rule->caller->routine->file->origin == ORIGIN_RULES)
        rule = rule->caller;
    const char *cause =
        arena_format("cannot differentiate '%s' %s", rule->routine->name, call->operands[0]->name);
    if (call->count < 3)
        return refuse_results(s, NULL, 1, cause, call->operands[1]->name);
    return refuse_results(s, passive(operand(s, call, 2)), 1, cause, call->operands[1]->name);
}

List *call_intrinsic(Specialiser *s, const Expr *call, int results)
{
    static const struct {
        const char *name;
        List *(*call)(Specialiser *, const Expr *);
    } intrinsics[] = {{"fixed", fixed},
                      {"parted", parted},
                      {"joined", join},
                      {"linear", linear},
                      {"varies", varies},
                      {"surely", surely},
                      {"varied_parts", varied_parts},
                      {"varied_globals", varied_globals},
                      {"reduced", reduced},
                      {"expanded", expanded},
                      {"masked", mask},
                      {"like", like},
                      {"distinct", distinct},
                      {"captured", captured},
                      {"unsupported", unsupported}};
    if (!in_rule(s))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(intrinsics); i++)
        if (g_str_equal(call->name, intrinsics[i].name))
            return intrinsics[i].call(s, call);
    if (g_str_equal(call->name, "passively"))
        return passively(s, call, results);
    return g_str_equal(call->name, "deferred") ? deferred(s, call, results) : NULL;
}
