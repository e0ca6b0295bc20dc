/* Evaluates the source's expressions to values. */
#include "dynamic/specialise/specialiser.h"

#include "base/words.h"

#include <math.h>
#include <string.h>

Expr *first_of(Specialiser *s, const List *values)
{
    if (list_length(values))
        return list_at(unspread(s, values, 1), 0);
    return let(s, expr_blank(), kind_empty(), NULL);
}

Expr *evaluate_one(Specialiser *s, const Expr *expr)
{
    return first_of(s, evaluate_all(s, expr, 1, WANT_ONE));
}

List *evaluate_operands(Specialiser *s, const Expr *expr, int first, Wanted wanted)
{
    List *values = list_new();
    for (int i = first; i < expr->count; i++)
        list_add_all(values, evaluate_all(s, expr->operands[i], 1, wanted));
    return values;
}

int decision(const Expr *condition)
{
    const Kind *kind = expr_kind(condition);
    if (kind->may_be_unset || kind->is_varied)
        return -1;
    if (amount_is(shape_count(&kind->shape, 0), 0))
        return 0;
    bool is_true = true;
    for (int i = 0; i < kind->count; i++)
        is_true &= kind->entries[i].offset != 0;
    return kind_is_constant(kind) && !isnan(kind->entries[0].offset) ? is_true : -1;
}

static Expr *truth_value(bool is_true)
{
    Kind *kind = kind_number(amount_of(is_true));
    kind->class = CLASS_LOGICAL;
    return constant_of(kind);
}

static Expr *as_logical(Specialiser *s, Expr *condition)
{
    if (decision(condition) >= 0)
        return truth_value(decision(condition));
    if (expr_kind(condition)->class == CLASS_LOGICAL && kind_is_scalar(expr_kind(condition)))
        return condition;
    Fork fork = fork_open(s, condition);
    fork_else(s, &fork, truth_value(true));
    return fork_close(s, &fork, truth_value(false));
}

static Expr *evaluate_lazily(Specialiser *s, Expr *left, const Expr *right, bool is_and)
{
    left = as_logical(s, left);
    if (decision(left) >= 0)
        return decision(left) == is_and ? as_logical(s, evaluate_condition(s, right)) : left;
    Fork fork = fork_open(s, left);
    fork_else(s, &fork, is_and ? as_logical(s, evaluate_condition(s, right)) : left);
    return fork_close(s, &fork, is_and ? left : as_logical(s, evaluate_condition(s, right)));
}

Expr *evaluate_condition(Specialiser *s, const Expr *expr)
{
    bool is_and = expr_applies(expr, "and");
    if ((!is_and && !expr_applies(expr, "or")) || expr->count != 2)
        return evaluate_one(s, expr);
    /* In a condition these are lazy too, after a scalar. */
    Expr *left = evaluate_condition(s, expr->operands[0]);
    if (kind_is_scalar(expr_kind(left)))
        return evaluate_lazily(s, left, expr->operands[1], is_and);
    return COMPUTE(s, expr->name, left, evaluate_one(s, expr->operands[1]));
}

static Expr *evaluate_end(Specialiser *s)
{
    Subscripting place = s->subscripting;
    if (!place.array)
        return first_of(s, refuse_results(s, NULL, 1, "'end' is used outside the subscripts of a variable",
                                          "name the array, as in numel(x)"));
    const Shape *shape = &expr_kind(place.array)->shape;
    Expr *array = passive(place.array), *dimension = number(place.position + 1);
    if (place.count == 1)
        return COMPUTE(s, "numel", array);
    if (place.position + 1 < place.count || (shape->rank && shape->rank <= place.count))
        return COMPUTE(s, "size", array, dimension);
    return list_last(compute_all(s, "size", list_of(array), place.count));
}

static Expr *evaluate_string(Specialiser *s, const Expr *string)
{
    if (!expr_spelling(string))
        return *string->name ? quoted(string->name) : let(s, (Expr *)string, kind_text(""), NULL);
    bool has_escapes = strchr(string->name, '\\') != NULL;
    Kind *kind = !s->job->is_octave ? kind_unknown(false)
                 : has_escapes      ? kind_plain(CLASS_TEXT, shape_matrix(amount_of(1), (Amount){0}))
                                    : kind_text(string->name);
    kind->text = has_escapes ? NULL : string->name;
    return let(s, (Expr *)string, kind, NULL);
}

static List *call_with_operands(Specialiser *s, const Expr *call, int results, Wanted wanted)
{
    List *arguments = evaluate_operands(s, call, 0, wanted);
    s->call = call;
    return call_named(s, call->name, arguments, results);
}

/* Whether evaluating it twice does no harm. */
static bool is_plain_chain(const Expr *chain)
{
    for (int i = 1; expr_is_link(chain) && i < chain->count; i++)
        if (chain->operands[i]->count || chain->operands[i]->op == OP_APPLY)
            return false;
    return chain->kind == EXPR_VAR || (expr_is_link(chain) && is_plain_chain(chain->operands[0]));
}

/* The `t` of an operand `t.a`, if only the run knows its class, and so whether that is a list; else NULL. */
static Expr *doubtful_container(Specialiser *s, const Expr *call)
{
    FOR_EACH_OF (Expr, operand, expr_operands(call, 0)) {
        const Expr *base = expr_is_op(operand, OP_MEMBER) ? operand->operands[0] : NULL;
        if (!base || expr_is_op(base, OP_INDEX) || !is_plain_chain(base))
            continue;
        const Expr *root = read_variable(s, chain_root(base)->var);
        Expr *container = root && !kind_holds(expr_kind(root), CLASS_OBJECT) ? evaluate_one(s, base) : NULL;
        if (container && expr_kind(container)->class == CLASS_ANY)
            return container;
    }
    return NULL;
}

/* The usual call keeps what is known of its operands, which a list would lose. */
static List *call_either_way(Specialiser *s, const Expr *call, int results, Expr *container)
{
    Expr *is_list = COMPUTE(s, "gt", COMPUTE(s, "isstruct", container), COMPUTE(s, "isscalar", container));
    Fork fork = fork_open(s, is_list);
    fork_else(s, &fork, make_cell(s, unspread(s, call_with_operands(s, call, results, WANT_ALL), results)));
    Expr *usual = make_cell(s, unspread(s, call_with_operands(s, call, results, WANT_LIKELY_ONE), results));
    return unspread(s, list_of(spread_of(fork_close(s, &fork, usual))), results);
}

static List *evaluate_call(Specialiser *s, const Expr *call, int results)
{
    static const char binary[] =
        "plus minus times rdivide ldivide power mtimes mldivide mrdivide mpower atan2 mod "
        "rem hypot kron dot cross conv conv2 polyval nthroot isequal strcmp";
    static const char unary_or_binary[] =
        "max min complex cov corrcoef trapz cumtrapz toeplitz hankel meshgrid";
    s->call = call;
    List *values = call_intrinsic(s, call, results);
    values = values ? values : call_in_workspace(s, call, results);
    values = values ? values : call_transposed_product(s, call, results);
    if (values)
        return values;
    const Routine *routine = find_function(s->path, s->frame->routine, call->name).routine;
    bool takes_few = routine                    ? !ends_with_rest(routine->parameters)
                     : find_builtin(call->name) ? !builtin_has(call->name, TAKES_ANY_NUMBER)
                                                : find_rule(s->path, call->name) != NULL;
    /* Where one operand is too few, it must be a list. */
    if (!takes_few || (call->count == 1 && is_one_of(call->name, binary)))
        return call_with_operands(s, call, results, WANT_ALL);
    bool has_room = routine ? call->count < list_length(routine->parameters)
                            : call->count == 1 && is_one_of(call->name, unary_or_binary);
    Expr *container = has_room && !in_rule(s) ? doubtful_container(s, call) : NULL;
    return container ? call_either_way(s, call, results, container)
                     : call_with_operands(s, call, results, WANT_LIKELY_ONE);
}

static Expr *evaluate_single(Specialiser *s, const Expr *expr)
{
    switch (expr->op) {
    case OP_AND:
    case OP_OR:
        return evaluate_lazily(s, evaluate_condition(s, expr->operands[0]), expr->operands[1],
                               expr->op == OP_AND);
    case OP_NOT: {
        Expr *operand = evaluate_condition(s, expr->operands[0]);
        return COMPUTE(s, "not", kind_is_scalar(expr_kind(operand)) ? operand : as_logical(s, operand));
    }
    case OP_COMPLEX: {
        Kind *kind = kind_plain(CLASS_FLOAT, shape_fixed(1, 1));
        kind->is_real = false;
        s->program->has_imaginary_unit |= !in_rule(s);
        return with_kind(expr, kind);
    }
    case OP_WHOLE:
        return quoted(":");
    case OP_END:
        return evaluate_end(s);
    case OP_CELL:
        return make_cell(s, evaluate_operands(s, expr, 0, WANT_ALL));
    case OP_HANDLE:
        return make_handle(s, expr->name);
    case OP_LAMBDA:
        return make_closure(s, expr);
    case OP_ASSIGNED:
        assign(s, expr->operands[0], expr->operands[1]);
        return evaluate_one(s, list_at(target_chains(expr->operands[0]), 0));
    default:
        return first_of(s, refuse_results(s, NULL, 1, "syntax error: '~' stands for no value",
                                          "use it only left of '='"));
    }
}

List *evaluate_all(Specialiser *s, const Expr *expr, int results, Wanted wanted)
{
    if (expr->kind == EXPR_REAL || expr->kind == EXPR_INTEGER)
        return list_of(number(expr->kind == EXPR_REAL ? (double)expr_real(expr) : (double)expr->integer));
    if (expr->kind == EXPR_STRING)
        return list_of(evaluate_string(s, expr));
    if (expr->kind == EXPR_VAR || expr_is_link(expr))
        return evaluate_chain(s, expr, results, wanted);
    return expr->op == OP_APPLY ? evaluate_call(s, expr, results) : list_of(evaluate_single(s, expr));
}
