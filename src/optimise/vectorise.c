#include "optimise/vectorise.h"

#include "diff/shadows.h"
#include "ir/runtime.h"
#include "optimise/accesses.h"

enum { FEWEST_TRIPS = 8, LARGEST_BODY = 600, MOST_TESTS = 24, BUFFER_LENGTH = 256 };

/* The addresses that several accesses a constant distance apart run through. */
typedef struct {
    const Access *lowest;
    long long spread; /* bytes from there to the highest */
    Expr *start, *bytes;
} Range;

typedef struct {
    Stmt *loop;
    LoopScope scope;
    List *accesses;
    List *reductions; /* of Var */
    List *buffered;   /* of Access */
    List *ranges;
    List *tests; /* pairs of Range that must be apart */
    bool has_library_math;
} Vectoriser;

static bool has_vector_form(Op op)
{
    static const bool has_form[OP_COUNT] = {
        [OP_ACOS] = true,  [OP_ACOSH] = true, [OP_ASIN] = true, [OP_ASINH] = true, [OP_ATAN] = true,
        [OP_ATAN2] = true, [OP_ATANH] = true, [OP_CBRT] = true, [OP_COS] = true,   [OP_COSH] = true,
        [OP_ERF] = true,   [OP_ERFC] = true,  [OP_EXP] = true,  [OP_EXP10] = true, [OP_EXP2] = true,
        [OP_EXPM1] = true, [OP_HYPOT] = true, [OP_LOG] = true,  [OP_LOG10] = true, [OP_LOG1P] = true,
        [OP_LOG2] = true,  [OP_POW] = true,   [OP_SIN] = true,  [OP_SINH] = true,  [OP_TAN] = true,
        [OP_TANH] = true};
    return has_form[op];
}

/* Whether the loop can be vectorised with this expression in it; if `is_marking`, also picks vector libm. */
static bool check_expr(Vectoriser *vectoriser, Expr *expr, bool may_differ, bool is_marking)
{
    if (expr->type->kind == TYPE_COMPLEX ||
        (expr->type->kind == TYPE_REAL && expr->type->bytes > type_double.bytes) ||
        expr->type->qualifiers & QUALIFIER_VOLATILE || (expr->kind == EXPR_FIELD && expr->field->bits))
        return false;
    if (op_is_expensive(expr, NULL) || expr_is_op(expr, OP_DIGAMMA)) {
        if (!may_differ || !has_vector_form(expr->op))
            return false;
        vectoriser->has_library_math = true;
        expr->is_approximate = is_marking;
    }
    for (int i = 0; i < expr->count; i++)
        if (!check_expr(vectoriser, expr->operands[i],
                        may_differ && expr->kind == EXPR_OP && operand_has_derivative(expr, i), is_marking))
            return false;
    return true;
}

static bool check_statements(Vectoriser *vectoriser, const Block *body, bool is_marking)
{
    FOR_EACH_STMT (stmt, body) {
        bool is_scalar = stmt->kind == STMT_IF ||
                         (stmt->kind == STMT_DECLARE && type_is_scalar(stmt->var->type)) ||
                         (stmt->kind == STMT_ASSIGN && type_is_scalar(stmt->target->type));
        if (!is_scalar || stmt_index > LARGEST_BODY ||
            (stmt->target && !check_expr(vectoriser, stmt->target, false, false)) ||
            (stmt->value && !check_expr(vectoriser, stmt->value,
                                        stmt->kind == STMT_ASSIGN && may_be_approximate(stmt), is_marking)))
            return false;
    }
    return true;
}

static void count_read(Expr **slot, void *reads)
{
    if ((*slot)->value)
        map_count(reads, (*slot)->var, 1);
}

/* Every register from outside that the loop changes must be a sum that it does not otherwise read. */
static bool find_reductions(Vectoriser *vectoriser)
{
    Map *reads = map_new();
    Map *registers = map_new();
    Map *others = map_new();
    FOR_EACH_STMT (stmt, vectoriser->loop->body) {
        stmt_walk_reads(stmt, count_read, reads);
        if (stmt->kind != STMT_ASSIGN || !stmt->target->value)
            continue;
        map_add(registers, stmt->target->var);
        if (incremented_operand(stmt) && (may_be_approximate(stmt) || type_is_integral(stmt->target->type)))
            map_count(reads, stmt->target->var, -1);
        else
            map_add(others, stmt->target->var);
    }
    List *assigned = assigned_variables(vectoriser->loop);
    FOR_EACH (Var, var, assigned) {
        if (map_has(others, var) || map_count(reads, var, 0) != 0)
            return false;
        if (map_has(registers, var))
            list_add(vectoriser->reductions, var);
    }
    return true;
}

static bool is_sum_only(const Access *access)
{
    return list_length(access->increments) && !access->is_read && !access->is_set;
}

/* Its increments are made after the loop, or after each stretch of it. */
static bool is_put_off(const Vectoriser *vectoriser, const Access *access)
{
    return is_sum_only(access) && (access->stream.stride == 0 || list_has(vectoriser->buffered, access));
}

static Expr *address_on_trip(const Vectoriser *vectoriser, const Access *access, const Expr *counter)
{
    return expr_on_trip(&vectoriser->scope, expr_address(expr_copy(access->place)), counter);
}

/* An address can be worked out ahead of the loop, unless that reads what the loop might not have. */
static bool is_computable(const Vectoriser *vectoriser, const Access *access)
{
    Expr *address = access->is_regular ? address_on_trip(vectoriser, access, vectoriser->loop->value) : NULL;
    return address && (access->is_unconditional || !reads_memory(address));
}

static Range *range_of(const Vectoriser *vectoriser, const Access *access)
{
    FOR_EACH (Range, range, vectoriser->ranges) {
        long long above = 0;
        if (!access_distance(access, range->lowest, &above) || ABS(above) > BUFFER_LENGTH ||
            access_writes(access) != access_writes(range->lowest))
            continue;
        range->spread = MAX(range->spread, above) - MIN(above, 0);
        range->lowest = above < 0 ? access : range->lowest;
        return range;
    }
    list_add(vectoriser->ranges, NEW(Range, access));
    return list_last(vectoriser->ranges);
}

static bool add_test(const Vectoriser *vectoriser, const Access *a, const Access *b)
{
    long long distance = 0;
    if (!is_computable(vectoriser, a) || !is_computable(vectoriser, b) || access_distance(a, b, &distance))
        return false;
    Range *one = range_of(vectoriser, a);
    Range *other = range_of(vectoriser, b);
    for (int i = 0; i < list_length(vectoriser->tests); i += 2) {
        const Range *first = list_at(vectoriser->tests, i);
        const Range *second = list_at(vectoriser->tests, i + 1);
        if ((first == one && second == other) || (first == other && second == one))
            return true;
    }
    list_add(vectoriser->tests, one);
    list_add(vectoriser->tests, other);
    return list_length(vectoriser->tests) <= 2 * MOST_TESTS;
}

static bool separate(const Vectoriser *vectoriser, const Access *earlier, const Access *later)
{
    Meeting meeting = access_writes(earlier) || access_writes(later)
                          ? access_meeting(&vectoriser->scope, earlier, later)
                          : MEETING_NEVER;
    if (meeting == MEETING_NEVER)
        return true;
    if (is_sum_only(earlier) && is_sum_only(later)) {
        if (is_put_off(vectoriser, earlier) || is_put_off(vectoriser, later))
            return true;
        if (meeting == MEETING_LIKELY && is_computable(vectoriser, later)) {
            list_add(vectoriser->buffered, later);
            return true;
        }
    }
    return add_test(vectoriser, earlier, later);
}

static bool plan_accesses(const Vectoriser *vectoriser)
{
    int balance = 0;
    FOR_EACH (Access, access, vectoriser->accesses) {
        bool is_fixed = access->is_regular && access->stream.stride == 0;
        if (access_writes(access) &&
            (!access->is_regular ||
             (is_fixed && !(is_sum_only(access) && is_computable(vectoriser, access)))))
            return false;
        for (int i = 0; i < access_index; i++)
            if (!separate(vectoriser, list_at(vectoriser->accesses, i), access))
                return false;
        /* Fields of an array of records lie close enough to be loaded together. */
        bool is_dense =
            access->is_regular && ABS(access->stream.stride) <= 4 * type_bytes(access->place->type);
        balance += is_fixed ? 0 : is_dense ? 1 : -1;
    }
    return balance > 0 || vectoriser->has_library_math;
}

/* Makes the increments of an access add to a variable instead. */
static Var *redirect_increments(Builder *at, const Access *access)
{
    Var *sum = emit_let(at, "sum", expr_zero(access->place->type));
    FOR_EACH (Stmt, increment, access->increments) {
        *incremented_operand(increment) = expr_var(sum);
        increment->target = expr_var(sum);
    }
    sum->is_linear = is_shadow(access->place);
    return sum;
}

/* An element that the loop might never have reached is only touched if it gained something. */
static void emit_increment(Builder *at, Expr *address, Expr *amount, bool is_sure)
{
    Builder guarded =
        is_sure ? *at : inside(emit_if(at, expr_binary(OP_NE, expr_copy(amount), expr_zero(amount->type))));
    Expr *place = expr_element(address, expr_zero(&type_int));
    emit_assign(&guarded, place, expr_binary(OP_ADD, expr_copy(place), amount));
}

/* The loop runs a buffer's length at a time, and each buffer is then added where it belongs. */
static void emit_buffered(const Vectoriser *vectoriser, Builder *at)
{
    Stmt *loop = vectoriser->loop;
    const Type *type = loop->var->type;
    Expr *length = expr_integer(&type_int, BUFFER_LENGTH);
    Var *start = emit_let(at, "start", expr_copy(loop->value));
    Stmt *stretches = emit(at, STMT_LOOP);
    stretches->value = expr_binary(OP_LT, expr_var(start), expr_copy(loop->limit));
    Builder stretch = inside(stretches);
    Expr *is_last =
        expr_binary(OP_LT, expr_binary(OP_SUB, expr_copy(loop->limit), expr_var(start)), expr_copy(length));
    Var *end = emit_let(&stretch, "end",
                        expr_convert(type, expr_select(is_last, expr_copy(loop->limit),
                                                       expr_plus(expr_var(start), BUFFER_LENGTH))));

    Builder opening = {list_new(), at->span};
    Builder closing = inside(loop);
    Builder after = {list_new(), at->span};
    FOR_EACH (Access, access, vectoriser->buffered) {
        Stmt *addition = emit_for(&after, loop->var->name, expr_var(start), expr_var(end));
        Expr *address = address_on_trip(vectoriser, access, expr_var(addition->var));
        Var *sum = redirect_increments(&opening, access);
        Var *buffer = var_new("shares", type_array(sum->type, BUFFER_LENGTH));
        emit_declare(&stretch, buffer);
        emit_assign(&closing,
                    expr_element(expr_var(buffer), expr_binary(OP_SUB, expr_var(loop->var), expr_var(start))),
                    expr_var(sum));
        Builder body = inside(addition);
        emit_increment(
            &body, address,
            expr_element(expr_var(buffer), expr_binary(OP_SUB, expr_var(addition->var), expr_var(start))),
            access->is_unconditional);
        addition->is_simd = true;
    }
    list_add_all(opening.block, loop->body);
    loop->body = opening.block;
    loop->value = expr_var(start);
    loop->limit = expr_var(end);
    list_add(stretch.block, loop);
    list_add_all(stretch.block, after.block);
    emit_assign(&stretch, expr_var(start), expr_var(end));
}

static void emit_vector_loop(Vectoriser *vectoriser, Builder *at)
{
    Stmt *loop = vectoriser->loop;
    Builder opening = {list_new(), at->span};
    Builder closing = {list_new(), at->span};
    Builder after = {list_new(), at->span};
    check_statements(vectoriser, loop->body, true);
    FOR_EACH (Access, access, vectoriser->accesses) {
        if (is_sum_only(access) && access->stream.stride == 0) {
            Expr *address = address_on_trip(vectoriser, access, loop->value);
            Var *sum = redirect_increments(at, access);
            list_add(vectoriser->reductions, sum);
            emit_increment(&after, address, expr_var(sum), false);
        } else if (is_sum_only(access) && !is_put_off(vectoriser, access) &&
                   list_length(access->increments) > 1 && access->is_unconditional &&
                   is_computable(vectoriser, access)) {
            /* One store in place of several, some of which would need masks. */
            Expr *address = address_on_trip(vectoriser, access, expr_var(loop->var));
            if (address)
                emit_increment(&closing, address, expr_var(redirect_increments(&opening, access)), true);
        }
    }
    list_add_all(opening.block, loop->body);
    list_add_all(opening.block, closing.block);
    loop->body = opening.block;
    loop->is_simd = true;
    loop->is_reversed = false;
    loop->reductions = vectoriser->reductions;
    if (list_length(vectoriser->buffered))
        emit_buffered(vectoriser, at);
    else
        list_add(at->block, loop);
    list_add_all(at->block, after.block);
}

static Expr *emit_tests(const Vectoriser *vectoriser, Builder *at)
{
    const Stmt *loop = vectoriser->loop;
    Expr *last = expr_plus(expr_copy(loop->limit), -1);
    FOR_EACH (Range, range, vectoriser->ranges) {
        long long stride = range->lowest->stream.stride;
        Expr *steps = expr_convert(&type_size, expr_binary(OP_SUB, expr_copy(last), expr_copy(loop->value)));
        range->start = address_on_trip(vectoriser, range->lowest, stride < 0 ? last : loop->value);
        /* Whole elements in a constant stride would tie the code to one machine's sizes. */
        long long size = type_bytes(range->lowest->place->type);
        Expr *elements =
            expr_plus(expr_binary(OP_MUL, steps, expr_integer(&type_int, (ABS(stride) + size - 1) / size)),
                      ((range->spread + size - 1) / size) + 1);
        range->bytes = expr_binary(OP_MUL, elements, expr_sizeof(range->lowest->place->type));
    }
    Expr *are_apart = NULL;
    for (int i = 0; i < list_length(vectoriser->tests); i += 2) {
        const Range *a = list_at(vectoriser->tests, i);
        const Range *b = list_at(vectoriser->tests, i + 1);
        Var *apart = var_new("apart", &type_int);
        emit_declare(at, apart);
        emit_call(at, expr_var(apart), runtime_function("adjoin_apart"), expr_copy(a->start),
                  expr_copy(a->bytes), expr_copy(b->start), expr_copy(b->bytes), NULL);
        are_apart = are_apart ? expr_binary(OP_AND, are_apart, expr_var(apart)) : expr_var(apart);
    }
    return are_apart;
}

static bool vectorise_loop(Builder *at, Stmt *loop, void *analysis)
{
    long long trips = 0;
    if (loop->kind != STMT_FOR ||
        (polynomial_is_constant(polynomial_difference(polynomial_of(loop->limit), polynomial_of(loop->value)),
                                &trips) &&
         trips < FEWEST_TRIPS))
        return false;
    Vectoriser vectoriser = {loop, .reductions = list_new(), .buffered = list_new(), .ranges = list_new(),
                             .tests = list_new()};
    if (!check_statements(&vectoriser, loop->body, false) || !find_reductions(&vectoriser))
        return false;
    vectoriser.scope = loop_scope(loop, stmt_writes(analysis, loop));
    vectoriser.accesses = loop_accesses(&vectoriser.scope);
    if (!plan_accesses(&vectoriser))
        return false;
    if (!list_length(vectoriser.tests)) {
        emit_vector_loop(&vectoriser, at);
        return true;
    }
    Builder entered = inside(emit_if(at, expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit))));
    Stmt *choice = emit_if(&entered, emit_tests(&vectoriser, &entered));
    choice->other = block_copy(list_of(loop), map_new());
    ((Stmt *)list_at(choice->other, 0))->comment = NULL;
    emit_vector_loop(&vectoriser, &(Builder){choice->body, at->span});
    return true;
}

void vectorise(const Analysis *analysis, Function *function)
{
    values_build(function);
    block_rewrite(function->body, vectorise_loop, (void *)analysis);
}
