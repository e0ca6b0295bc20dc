/* Works out a constant expression by running the statements that it translates to.
 *
 * Integers are computed. Reals stay expressions over literals, so the output's compiler rounds them as the
 * original's did.
 */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"

enum { MOST_STEPS = 1 << 24, LARGEST_VALUE = 4096 };

typedef struct {
    Map *values; /* Var to the slot of its value */
    long steps;
    bool has_failed;
} Machine;

static Expr *value_of(Machine *machine, const Expr *expr);

static long long integer_of(Machine *machine, const Expr *expr)
{
    const Expr *value = value_of(machine, expr);
    machine->has_failed |= value->kind != EXPR_INTEGER;
    return machine->has_failed ? 0 : value->integer;
}

/* Makes room in an aggregate for operand `index`. */
static Expr **part_of(Machine *machine, Expr **whole, const Type *type, long long index)
{
    if (!*whole)
        *whole = expr_zero(type);
    Expr *old = *whole;
    machine->has_failed |= old->kind != EXPR_AGGREGATE || index < 0 || index >= MOST_STEPS;
    if (machine->has_failed)
        return NEW_ARRAY(Expr *, 1);
    if (index >= old->count) {
        long long most = type->kind == TYPE_RECORD ? list_length(type->record->fields) : type->length;
        *whole = expr_new(EXPR_AGGREGATE, old->type, (int)(most > index ? most : 2 * index + 1));
        for (int i = 0; i < old->count; i++)
            (*whole)->operands[i] = old->operands[i];
    }
    return &(*whole)->operands[index];
}

static Expr **slot_of(Machine *machine, const Expr *place)
{
    if (place->kind == EXPR_VAR) {
        Var *var = place->var;
        if (!map_has(machine->values, var)) {
            machine->has_failed |= var->kind != VAR_GLOBAL || !type_is_const(var->type);
            map_put(machine->values, var, NEW(Expr *, expr_copy(var->initial)));
        }
        return map_get(machine->values, var);
    }
    const Expr *whole = place->operands[0];
    machine->has_failed |= !type_is_aggregate(whole->type);
    if (machine->has_failed)
        return NEW_ARRAY(Expr *, 1);
    long long index = place->kind == EXPR_FIELD ? list_index(whole->type->record->fields, place->field)
                                                : integer_of(machine, place->operands[1]);
    return part_of(machine, slot_of(machine, whole), whole->type, index);
}

static bool compute_power(long long base, long long exponent, long long *result)
{
    *result = 1;
    for (long long i = 0; i < exponent; i++)
        if (i > LARGEST_VALUE || __builtin_mul_overflow(*result, base, result))
            return false;
    return exponent >= 0;
}

static bool compute(Op op, long long a, long long b, long long c, long long *result)
{
    bool can_divide = b != 0 && (b != -1 || a != G_MININT64);
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, result);
    case OP_SUB:
        return !__builtin_sub_overflow(a, b, result);
    case OP_MUL:
        return !__builtin_mul_overflow(a, b, result);
    case OP_OFFSET:
        return !__builtin_mul_overflow(b, c, result) && !__builtin_add_overflow(a, *result, result);
    case OP_NEG:
        return !__builtin_sub_overflow(0, a, result);
    case OP_POWI:
        return compute_power(a, b, result);
    case OP_DIV:
    case OP_REM:
        *result = !can_divide ? 0 : op == OP_DIV ? a / b : a % b;
        return can_divide;
    default:
        break;
    }
    const struct {
        Op op;
        long long result;
    } results[] = {{OP_CONVERT, a},      {OP_IMIN, MIN(a, b)},
                   {OP_IMAX, MAX(a, b)}, {OP_EQ, a == b},
                   {OP_NE, a != b},      {OP_LT, a < b},
                   {OP_LE, a <= b},      {OP_GT, a > b},
                   {OP_GE, a >= b},      {OP_AND, a && b},
                   {OP_OR, a || b},      {OP_NOT, !a},
                   {OP_BIT_AND, a & b},  {OP_BIT_OR, a | b},
                   {OP_BIT_XOR, a ^ b},  {OP_IABS, a < 0 && a != G_MININT64 ? -a : a}};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        if (results[i].op == op) {
            *result = results[i].result;
            return true;
        }
    return false;
}

static Expr *folded(Expr *expr)
{
    long long operands[3] = {0}, result = 0;
    for (int i = 0; i < expr->count; i++) {
        if (i >= 3 || expr->operands[i]->kind != EXPR_INTEGER)
            return expr;
        operands[i] = expr->operands[i]->integer;
    }
    if (expr_is_op(expr, OP_CONVERT) && !type_is_integral(expr->type))
        return expr_convert(expr->type, expr->operands[0]);
    bool is_known =
        type_is_integral(expr->type) && compute(expr->op, operands[0], operands[1], operands[2], &result);
    return is_known ? expr_integer(expr->type, result) : expr;
}

/* A copy, with zeros where nothing was stored. */
static Expr *loaded(const Expr *value, const Type *type)
{
    if (!value || value->kind != EXPR_AGGREGATE)
        return value ? expr_copy(value) : expr_zero(type);
    Expr *copy = expr_shallow_copy(value);
    for (int i = 0; i < value->count; i++) {
        const Field *field = type->kind == TYPE_RECORD ? list_at(type->record->fields, i) : NULL;
        copy->operands[i] = loaded(value->operands[i], field ? field->type : type->element);
    }
    return copy;
}

static Expr *value_of(Machine *machine, const Expr *expr)
{
    if (expr_is_place(expr))
        return loaded(*slot_of(machine, expr), expr->type);
    machine->has_failed |= expr->kind == EXPR_ADDRESS;
    if (machine->has_failed || expr->kind != EXPR_OP)
        return expr_copy(expr);
    const Expr *choice = expr->op == OP_SELECT ? value_of(machine, expr->operands[0]) : NULL;
    if (choice && choice->kind == EXPR_INTEGER)
        return value_of(machine, expr->operands[choice->integer ? 1 : 2]);
    Expr *value = expr_shallow_copy(expr);
    for (int i = 0; i < expr->count; i++)
        value->operands[i] = value_of(machine, expr->operands[i]);
    return folded(value);
}

static void run(Machine *machine, const Block *block);

static void run_for(Machine *machine, const Stmt *loop)
{
    long long first = integer_of(machine, loop->value), limit = integer_of(machine, loop->limit);
    for (long long i = first; i < limit && !machine->has_failed; i++) {
        long long counter = loop->is_reversed ? limit - 1 - (i - first) : i;
        map_put(machine->values, loop->var, NEW(Expr *, expr_integer(loop->var->type, counter)));
        run(machine, loop->body);
    }
}

static void run(Machine *machine, const Block *block)
{
    machine->has_failed |= ++machine->steps > MOST_STEPS;
    FOR_EACH (const Stmt, stmt, machine->has_failed ? NULL : block) {
        if (stmt->kind == STMT_DECLARE) {
            map_put(machine->values, stmt->var, NEW_ARRAY(Expr *, 1));
        } else if (stmt->kind == STMT_ASSIGN) {
            Expr *value = value_of(machine, stmt->value);
            machine->has_failed |= value->kind != EXPR_AGGREGATE && expr_size(value) > LARGEST_VALUE;
            *slot_of(machine, stmt->target) = value;
        } else if (stmt->kind == STMT_IF) {
            run(machine, integer_of(machine, stmt->value) ? stmt->body : stmt->other);
        } else if (stmt->kind == STMT_FOR) {
            run_for(machine, stmt);
        } else if (stmt->kind == STMT_BLOCK) {
            run(machine, stmt->body);
        } else {
            machine->has_failed = true;
        }
    }
}

typedef struct {
    Var *elements, *count;
} Collection;

static void collect(Translator *t, Expr *element, void *context)
{
    const Collection *collection = context;
    emit_assign(&t->at, expr_element(expr_var(collection->elements), expr_var(collection->count)), element);
    emit_assign(&t->at, expr_var(collection->count), expr_plus(expr_var(collection->count), 1));
}

List *evaluate_elements(Translator *t, const Node *array)
{
    if (node_is_literal(array))
        return list_of(translate_scalar(t, array));
    Translator *scratch = scratch_translator(t, t->scope);
    const Type *type = element_type(t, array->type);
    Collection collection = {var_new("elements", type_array(type, LENGTH_UNKNOWN)),
                             emit_let(&scratch->at, "count", expr_zero(&type_int))};
    emit_declare(&scratch->at, collection.elements);
    if (array->rank)
        emit_for_elements(scratch, translate_array(scratch, array), collect, &collection);
    else
        collect(scratch, translate_scalar(scratch, array), &collection);

    Machine machine = {map_new(), .has_failed = scratch->function->unreadable != NULL};
    run(&machine, scratch->control->declarations);
    run(&machine, scratch->at.block);
    List *elements = list_new();
    long long count = integer_of(&machine, expr_var(collection.count));
    for (long long i = 0; i < count; i++)
        list_add(elements,
                 value_of(&machine, expr_element(expr_var(collection.elements), expr_integer(&type_int, i))));
    return machine.has_failed ? NULL : elements;
}
