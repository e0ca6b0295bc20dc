#include "ir/expr.h"

#include "ir/stmt.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* The words that a node has after its fixed part. */
static inline size_t trailing_words(ExprKind kind, int count)
{
    static const unsigned char literal_bytes[EXPR_OP + 1] = {[EXPR_INTEGER] = offsetof(Literal, enumerator) +
                                                                              sizeof(void *),
                                                             [EXPR_REAL] = sizeof(Literal),
                                                             [EXPR_STRING] = sizeof(char *),
                                                             [EXPR_AGGREGATE] = sizeof(char *)};
    return (size_t)count + literal_bytes[kind] / sizeof(void *);
}

Expr *expr_new(ExprKind kind, const Type *type, int count)
{
    Pool *pool = pool_current();
    size_t words = trailing_words(kind, count);
    Expr *expr = pool_take(pool, sizeof(Expr) + sizeof(void *) * words);
    *expr = (Expr){.kind = kind,
                   .is_scratch = pool != NULL,
                   .is_lodged = pool && pool->is_lodging,
                   .count = count,
                   .type = type};
    for (size_t i = 0; i < words; i++)
        memset((void *)&expr->operands[i], 0, sizeof(void *));
    return expr;
}

void expr_trim(Expr *aggregate)
{
    const char *spelling = expr_spelling(aggregate);
    while (aggregate->count && !aggregate->operands[aggregate->count - 1])
        aggregate->count--;
    expr_literal(aggregate)->spelling = spelling;
}

Expr *expr_integer(const Type *type, long long integer)
{
    Expr *expr = expr_new(EXPR_INTEGER, type_unqualified(type), 0);
    expr->integer = integer;
    return expr;
}

Expr *expr_number(const Type *type, long double number)
{
    if (type->kind == TYPE_COMPLEX)
        return expr_convert(type, expr_number(type->element, number));
    if (type->kind != TYPE_REAL)
        return expr_integer(type, (long long)number);
    Expr *expr = expr_new(EXPR_REAL, type_unqualified(type), 0);
    expr_literal(expr)->real = number;
    return expr;
}

Expr *expr_zero(const Type *type)
{
    return type_is_scalar(type) ? expr_number(type, 0) : expr_new(EXPR_AGGREGATE, type_unqualified(type), 0);
}

Expr *expr_string(const char *text)
{
    Expr *expr = expr_new(EXPR_STRING, type_pointer(&type_char), 0);
    GString *escaped = g_string_assign(text_new(), arena_adopt(g_strescape(text, NULL), g_free));
    g_string_replace(escaped, "?", "\\?", 0); /* No trigraph can form. */
    expr_literal(expr)->spelling = arena_format("\"%s\"", escaped->str);
    return expr;
}

Expr *expr_sizeof(const Type *measured)
{
    Expr *expr = expr_new(EXPR_SIZEOF, &type_size, 0);
    expr->measured = type_unqualified(measured);
    return expr;
}

Expr *expr_function(Function *function)
{
    Expr *expr = expr_new(EXPR_FUNCTION, type_pointer(function_type(function)), 0);
    expr->function = function;
    return expr;
}

Expr *expr_var(Var *var)
{
    Expr *expr = expr_new(EXPR_VAR, var->type, 0);
    expr->var = var;
    return expr;
}

Expr *expr_field(Expr *record, const Field *field)
{
    unsigned inherited = record->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
    Expr *expr = expr_new(EXPR_FIELD, type_qualified(field->type, inherited), 1);
    expr->operands[0] = record;
    expr->field = field;
    return expr;
}

static bool is_signed_index(const Expr *index)
{
    return index->kind == EXPR_INTEGER ? index->integer >= 0 || !index->type->is_unsigned
                                       : !index->type->is_unsigned;
}

Expr *expr_element(Expr *base, Expr *index)
{
    if (base->kind == EXPR_ADDRESS) {
        Expr *place = base->operands[0];
        if (place->kind == EXPR_ELEMENT && !type_is_described(place->operands[0]->type)) {
            Expr *offset = place->operands[1];
            bool is_at_start = expr_is_number(offset, 0);
            if (!is_at_start && expr_is_number(index, 0))
                return place;
            /* Unsigned subscripts would wrap around where the pointer arithmetic does not. */
            if (is_at_start || (is_signed_index(offset) && is_signed_index(index))) {
                Expr *element = expr_element(place->operands[0],
                                             is_at_start ? index : expr_binary(OP_ADD, offset, index));
                element->cells = element->is_shared || element->cells ? element->cells : place->cells;
                return element;
            }
        }
        if (expr_is_number(index, 0))
            return place;
    }
    Expr *expr = expr_new(EXPR_ELEMENT, base->type->element, 2);
    expr->operands[0] = base;
    expr->operands[1] = index;
    return expr;
}

Expr *expr_dereference(Expr *pointer)
{
    if (pointer->kind == EXPR_ADDRESS)
        return pointer->operands[0];
    Expr *expr = expr_element(pointer, expr_integer(&type_int, 0));
    expr->is_dereference = true;
    return expr;
}

Expr *expr_address(Expr *place)
{
    if (place->kind == EXPR_ELEMENT && type_is_pointer(place->operands[0]->type) &&
        !type_is_described(place->operands[0]->type) && expr_is_number(place->operands[1], 0))
        return place->operands[0];
    Expr *expr = expr_new(EXPR_ADDRESS, type_pointer(place->type), 1);
    expr->operands[0] = place;
    return expr;
}

Expr *expr_op(Op op, const Type *type, Expr *a, Expr *b, Expr *c)
{
    Expr *expr = expr_new(EXPR_OP, type_unqualified(type), op_info(op)->operands);
    Expr *operands[] = {a, b, c};
    expr->op = op;
    memcpy((void *)expr->operands, (const void *)operands, sizeof(Expr *) * (size_t)expr->count);
    return expr;
}

/* Small enough to mean the same in every integer and real type that can hold it. */
static bool is_small(long long integer)
{
    return integer > -(1 << 24) && integer < 1 << 24;
}

static bool is_plain_integer(const Expr *expr)
{
    /* The largest unsigned values are stored as negative ones. */
    return expr->kind == EXPR_INTEGER && is_small(expr->integer) && type_is_integral(expr->type) &&
           (expr->integer >= 0 || !expr->type->is_unsigned);
}

static bool can_hold(const Type *type, long long small)
{
    return type->kind == TYPE_REAL || (type->kind == TYPE_INTEGER && type->bytes >= type_int.bytes &&
                                       (small >= 0 || !type->is_unsigned));
}

Expr *expr_convert(const Type *type, Expr *value)
{
    if (type_same(type, value->type))
        return value;
    if (is_plain_integer(value) && can_hold(type, value->integer)) {
        Expr *constant = expr_number(type, (long double)value->integer);
        if (type_is_integral(type))
            expr_literal(constant)->enumerator = expr_enumerator(value);
        return constant;
    }
    if (type_is_pointer(type) && expr_is_number(value, 0))
        return expr_zero(type);
    return expr_op(OP_CONVERT, type, value, NULL, NULL);
}

static Expr *fold_constants(Op op, const Type *type, long long a, long long b)
{
    long long result = 0;
    if (op == OP_ADD)
        result = a + b;
    else if (op == OP_SUB)
        result = a - b;
    else if (op == OP_MUL)
        result = a * b;
    else if ((op == OP_DIV || op == OP_REM) && b > 0)
        result = op == OP_DIV ? a / b : a % b;
    else if (op_info(op)->form == FORM_COMPARISON)
        return expr_integer(&type_int, a < b   ? op == OP_LT || op == OP_LE || op == OP_NE
                                       : a > b ? op == OP_GT || op == OP_GE || op == OP_NE
                                               : op == OP_LE || op == OP_GE || op == OP_EQ);
    else
        return NULL;
    return is_small(result) && can_hold(type, result) ? expr_integer(type, result) : NULL;
}

static Expr *fold_integers(Op op, const Type *type, Expr *a, Expr *b)
{
    if (is_plain_integer(a) && is_plain_integer(b))
        return fold_constants(op, type, a->integer, b->integer);
    if ((op == OP_ADD && expr_is_number(a, 0)) || (op == OP_MUL && expr_is_number(a, 1)))
        return b;
    if ((op == OP_MUL || op == OP_DIV) && expr_is_number(b, 1))
        return a;
    if (op == OP_MUL && (expr_is_number(a, 0) || expr_is_number(b, 0)))
        return expr_zero(type);
    if ((op != OP_ADD && op != OP_SUB) || !is_plain_integer(b))
        return NULL;
    long long constant = op == OP_ADD ? b->integer : -b->integer;
    if ((expr_is_op(a, OP_ADD) || expr_is_op(a, OP_SUB)) && is_plain_integer(a->operands[1])) {
        constant += a->op == OP_ADD ? a->operands[1]->integer : -a->operands[1]->integer;
        a = a->operands[0];
    }
    if (constant == 0)
        return a;
    return expr_op(constant > 0 ? OP_ADD : OP_SUB, type, a, expr_integer(type, ABS(constant)), NULL);
}

/* A real beside a complex stays real. */
static Expr *arithmetic_operand(const Type *type, Expr *operand)
{
    bool stays_real = type->kind == TYPE_COMPLEX && operand->type->kind != TYPE_COMPLEX;
    return expr_convert(stays_real ? type->element : type, operand);
}

Expr *expr_binary(Op op, Expr *a, Expr *b)
{
    OpForm form = op_info(op)->form;
    if (form == FORM_LOGICAL)
        return expr_op(op, &type_int, a, b, NULL);
    if (type_is_pointer(a->type))
        return expr_op(op, &type_int, a, expr_convert(a->type, b), NULL);
    const Type *type = type_common(a->type, b->type);
    a = form == FORM_COMPARISON ? expr_convert(type, a) : arithmetic_operand(type, a);
    b = form == FORM_COMPARISON ? expr_convert(type, b) : arithmetic_operand(type, b);
    Expr *folded = type_is_integral(type) ? fold_integers(op, type, a, b) : NULL;
    return folded ? folded : expr_op(op, form == FORM_COMPARISON ? &type_int : type, a, b, NULL);
}

Expr *expr_negate(Expr *value)
{
    if (expr_is_op(value, OP_NEG))
        return value->operands[0];
    if (is_plain_integer(value) && can_hold(value->type, -value->integer))
        return expr_integer(value->type, -value->integer);
    const Type *type = type_common(value->type, value->type);
    return expr_op(OP_NEG, type, expr_convert(type, value), NULL, NULL);
}

static bool is_truth_value(const Expr *expr)
{
    OpForm form = expr->kind == EXPR_OP ? op_info(expr->op)->form : FORM_SPECIAL;
    return form == FORM_COMPARISON || form == FORM_LOGICAL;
}

Expr *expr_not(Expr *condition)
{
    static const Op opposites[OP_COUNT] = {
        [OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE, [OP_GE] = OP_LT, [OP_GT] = OP_LE, [OP_LE] = OP_GT};
    if (expr_is_op(condition, OP_NOT) && is_truth_value(condition->operands[0]))
        return condition->operands[0];
    Op opposite = condition->kind == EXPR_OP ? opposites[condition->op] : OP_NONE;
    /* A NaN is neither less than, nor at least, anything. */
    if (opposite == OP_EQ || opposite == OP_NE ||
        (opposite && !type_is_floating(condition->operands[0]->type)))
        return expr_op(opposite, &type_int, condition->operands[0], condition->operands[1], NULL);
    return expr_op(OP_NOT, &type_int, condition, NULL, NULL);
}

Expr *expr_select(Expr *condition, Expr *chosen, Expr *otherwise)
{
    const Type *type =
        type_is_pointer(chosen->type) ? chosen->type : type_common(chosen->type, otherwise->type);
    if (condition->kind == EXPR_INTEGER)
        return expr_convert(type, condition->integer ? chosen : otherwise);
    return expr_op(OP_SELECT, type, condition, expr_convert(type, chosen), expr_convert(type, otherwise));
}

Expr *expr_plus(Expr *value, long long constant)
{
    return expr_binary(constant < 0 ? OP_SUB : OP_ADD, value, expr_integer(&type_int, ABS(constant)));
}

Expr *expr_shallow_copy(const Expr *expr)
{
    Pool *pool = pool_current();
    size_t words = trailing_words(expr->kind, expr->count);
    Expr *copy = pool_take(pool, sizeof(Expr) + sizeof(void *) * words);
    *copy = *expr;
    copy->is_scratch = pool != NULL;
    copy->is_lodged = pool && pool->is_lodging;
    copy->is_shared = false;
    for (size_t i = 0; i < words; i++)
        memcpy((void *)&copy->operands[i], (const void *)&expr->operands[i], sizeof(void *));
    return copy;
}

Expr *expr_own(Expr **slot)
{
    if ((*slot)->is_shared)
        *slot = expr_shallow_copy(*slot);
    return *slot;
}

Expr *expr_copy(const Expr *expr)
{
    if (!expr)
        return NULL;
    Expr *copy = expr_shallow_copy(expr);
    for (int i = 0; i < expr->count; i++)
        if (!expr->operands[i]->is_shared)
            copy->operands[i] = expr_copy(expr->operands[i]);
    return copy;
}

static bool same_node(const Expr *a, const Expr *b)
{
    switch (a->kind) {
    case EXPR_INTEGER:
        return a->integer == b->integer;
    case EXPR_REAL:
        return expr_real(a) == expr_real(b) && !signbit(expr_real(a)) == !signbit(expr_real(b));
    case EXPR_STRING:
        return strcmp(expr_spelling(a), expr_spelling(b)) == 0;
    case EXPR_SIZEOF:
        return type_same(a->measured, b->measured);
    case EXPR_FUNCTION:
        return a->function == b->function;
    case EXPR_VAR:
        return a->var == b->var;
    case EXPR_AGGREGATE:
    case EXPR_FIELD:
        return a->field == b->field;
    default:
        return a->op == b->op;
    }
}

bool expr_equal(const Expr *a, const Expr *b)
{
    if (a == b && a->is_shared)
        return true;
    if (a->kind != b->kind || a->count != b->count || !same_node(a, b) || !type_same(a->type, b->type))
        return false;
    for (int i = 0; i < a->count; i++)
        if (!expr_equal(a->operands[i], b->operands[i]))
            return false;
    return true;
}

int expr_size(const Expr *expr)
{
    int size = 1;
    for (int i = 0; i < expr->count; i++)
        size += expr_size(expr->operands[i]);
    return size;
}

bool expr_is_number(const Expr *expr, long double number)
{
    if (expr_is_op(expr, OP_CONVERT) && expr->type->kind == TYPE_COMPLEX)
        return expr_is_number(expr->operands[0], number);
    if (expr->kind == EXPR_INTEGER)
        return (long double)expr->integer == number;
    return expr->kind == EXPR_REAL && expr->type->kind == TYPE_REAL && expr_real(expr) == number;
}

static const Expr *place_root(const Expr *place)
{
    while (place->kind != EXPR_VAR && !type_is_pointer(place->operands[0]->type))
        place = place->operands[0];
    return place;
}

Var *place_variable(const Expr *place)
{
    const Expr *root = place_root(place);
    return root->kind == EXPR_VAR ? root->var : NULL;
}

Expr **place_pointer(const Expr *place)
{
    const Expr *root = place_root(place);
    return root->kind == EXPR_VAR ? NULL : (Expr **)&root->operands[0];
}

const char *place_name(const Expr *place)
{
    while (place->count && !(place->kind == EXPR_FIELD && place->field->name))
        place = place->operands[0];
    return place->kind == EXPR_FIELD ? place->field->name
           : place->kind == EXPR_VAR ? place->var->name
                                     : "memory";
}

Expr *expr_uncast(const Expr *pointer)
{
    while (expr_is_op(pointer, OP_CONVERT) && type_is_pointer(pointer->operands[0]->type))
        pointer = pointer->operands[0];
    return (Expr *)pointer;
}

typedef void Walker(Expr **slot, ExprVisitor *visit, void *context);

/* A shared node gives way to a copy when one of its operands is replaced. */
G_ALWAYS_INLINE static inline void walk_shared(Expr **slot, Walker *walk, ExprVisitor *visit, void *context)
{
    const Expr *expr = *slot;
    for (int i = 0; i < expr->count; i++) {
        Expr *operand = expr->operands[i];
        walk(&operand, visit, context);
        if (operand != expr->operands[i])
            expr_own(slot)->operands[i] = operand;
    }
}

/* Half of all nodes are leaves, so the walks spare a call for those. */
static void walk_operands(Expr **slot, ExprVisitor *visit, void *context)
{
    Expr *expr = *slot;
    if (expr->is_shared) {
        walk_shared(slot, expr_walk, visit, context);
        return;
    }
    for (int i = 0; i < expr->count; i++) {
        if (expr->operands[i]->count)
            walk_operands(&expr->operands[i], visit, context);
        visit(&expr->operands[i], context);
    }
}

void expr_walk(Expr **slot, ExprVisitor *visit, void *context)
{
    if (!*slot)
        return;
    if ((*slot)->count)
        walk_operands(slot, visit, context);
    visit(slot, context);
}

static void walk_unshared_operands(Expr *expr, ExprVisitor *visit, void *context)
{
    for (int i = 0; i < expr->count; i++) {
        Expr *operand = expr->operands[i];
        if (operand->is_shared)
            continue;
        if (operand->count)
            walk_unshared_operands(operand, visit, context);
        visit(&expr->operands[i], context);
    }
}

void expr_walk_unshared(Expr **slot, ExprVisitor *visit, void *context)
{
    if (!*slot || (*slot)->is_shared)
        return;
    walk_unshared_operands(*slot, visit, context);
    visit(slot, context);
}

static void survey_operands(Expr *expr, Recent *met, ExprVisitor *visit, void *context)
{
    for (int i = 0; i < expr->count; i++) {
        Expr *operand = expr->operands[i];
        if (operand->is_shared && !recent_add(met, operand))
            continue;
        if (operand->count)
            survey_operands(operand, met, visit, context);
        visit(&expr->operands[i], context);
    }
}

void expr_survey(Expr *expr, Recent *met, ExprVisitor *visit, void *context)
{
    if (!expr)
        return;
    survey_operands(expr, met, visit, context);
    visit(&expr, context);
}

/* Most operands are leaves, which need no call. */
static inline void walk_operand_reads(Expr **slot, ExprVisitor *visit, void *context)
{
    if ((*slot)->count)
        expr_walk_reads(slot, visit, context);
    else if ((*slot)->kind == EXPR_VAR)
        visit(slot, context);
}

void place_walk_reads(Expr *place, ExprVisitor *visit, void *context)
{
    if (place->kind == EXPR_VAR)
        return;
    if (type_is_pointer(place->operands[0]->type))
        walk_operand_reads(&place->operands[0], visit, context);
    else if (place->operands[0]->kind != EXPR_VAR)
        place_walk_reads(place->operands[0], visit, context);
    if (place->kind == EXPR_ELEMENT)
        walk_operand_reads(&place->operands[1], visit, context);
}

void expr_walk_reads(Expr **slot, ExprVisitor *visit, void *context)
{
    Expr *expr = *slot;
    if (!expr)
        return;
    if (expr_is_place(expr)) {
        place_walk_reads(expr, visit, context);
        visit(slot, context);
    } else if (expr->kind == EXPR_ADDRESS) {
        place_walk_reads(expr->operands[0], visit, context);
    } else if (expr->is_shared) {
        walk_shared(slot, walk_operand_reads, visit, context);
    } else {
        for (int i = 0; i < expr->count; i++)
            walk_operand_reads(&expr->operands[i], visit, context);
    }
}

void count_mention(Expr **slot, void *mentions)
{
    if ((*slot)->kind == EXPR_VAR)
        map_count(mentions, (*slot)->var, 1);
}

bool expr_any(const Expr *expr, bool (*test)(const Expr *node, const void *context), const void *context)
{
    if (!expr)
        return false;
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i]->count ? expr_any(expr->operands[i], test, context)
                                     : test(expr->operands[i], context))
            return true;
    return test(expr, context);
}

bool op_is_expensive(const Expr *node, const void *unused)
{
    (void)unused;
    static const bool is_quick[OP_COUNT] = {
        [OP_SQRT] = true,  [OP_FABS] = true, [OP_FMIN] = true,    [OP_FMAX] = true,
        [OP_FDIM] = true,  [OP_FMA] = true,  [OP_FLOOR] = true,   [OP_CEIL] = true,
        [OP_TRUNC] = true, [OP_CONJ] = true, [OP_COPYSIGN] = true};
    if (node->kind != EXPR_OP || (node->op == OP_POW && expr_is_number(node->operands[1], 2)))
        return false;
    if (node->op == OP_POWI)
        return node->operands[1]->kind != EXPR_INTEGER;
    return (op_info(node->op)->form == FORM_MATH && !is_quick[node->op]) || node->op == OP_CABS ||
           node->op == OP_CARG;
}

bool op_is_costly(const Expr *node, const void *unused)
{
    bool is_division =
        expr_is_op(node, OP_DIV) && type_is_floating(node->type) && node->operands[1]->kind != EXPR_REAL;
    return is_division || expr_is_op(node, OP_SQRT) || op_is_expensive(node, unused);
}

bool op_is_lazy(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_SELECT) || expr_is_op(node, OP_AND) || expr_is_op(node, OP_OR);
}

static bool is_variable(const Expr *node, const void *var)
{
    return node->kind == EXPR_VAR && node->var == var;
}

bool expr_mentions(const Expr *expr, const Var *var)
{
    return expr_any(expr, is_variable, var);
}
