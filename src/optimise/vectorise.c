#include "optimise/vectorise.h"

#include "base/explanations.h"
#include "diff/shadows.h"
#include "optimise/tidy.h"
#include "optimise/vectoriser.h"

enum { FEWEST_TRIPS = 8, LARGEST_BODY = 600, LEAST_STAGED_BODY = 80, COST_OF_GATHERING = 2 };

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

bool can_vectorise(const Expr *expr, bool may_differ)
{
    if (expr->type->kind == TYPE_COMPLEX ||
        (expr->type->kind == TYPE_REAL && expr->type->bytes > type_double.bytes) ||
        expr->type->qualifiers & QUALIFIER_VOLATILE || (expr->kind == EXPR_FIELD && expr->field->bits))
        return false;
    if ((op_is_expensive(expr, NULL) || expr_is_op(expr, OP_DIGAMMA)) &&
        !(may_differ && has_vector_form(expr->op)))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!expr->operands[i]->is_shared &&
            !can_vectorise(expr->operands[i],
                           may_differ && expr->kind == EXPR_OP && operand_has_derivative(expr, i)))
            return false;
    return true;
}

/* Why a statement can't be run on vectors; NULL if it can. */
static const char *unfit_statement(const Stmt *stmt)
{
    const Function *callee = stmt_callee(stmt);
    if (stmt->kind == STMT_CALL)
        return callee && callee->is_library && g_str_has_prefix(callee->name, "adjoin_")
                   ? "it uses the stack of records"
                   : "it makes a call";
    if (stmt->update)
        return "it adds to an element that other threads may add to";
    if (stmt->kind != STMT_IF && stmt->kind != STMT_DECLARE && stmt->kind != STMT_ASSIGN)
        return "it has a jump or an inner loop";
    if (stmt->kind == STMT_DECLARE ? !type_is_scalar(stmt->var->type) || type_is_described(stmt->var->type)
                                   : stmt->target && !type_is_scalar(stmt->target->type))
        return "it declares or copies an array or a structure";
    if ((stmt->target && !can_vectorise(stmt->target, false)) ||
        (stmt->value && !can_vectorise(stmt->value, true)))
        return "it uses a type or a function that vectors lack";
    if (stmt->value && !(stmt->kind == STMT_ASSIGN && may_be_approximate(stmt)) &&
        !can_vectorise(stmt->value, false))
        return "a result of libm decides a branch, and its vector form may round differently";
    return NULL;
}

static const char *unfit_body(const Block *body)
{
    FOR_EACH_STMT (stmt, body) {
        const char *obstacle = stmt_index > LARGEST_BODY ? "its body is too long" : unfit_statement(stmt);
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

static void collect_library_math(Expr **slot, void *calls)
{
    if (op_is_expensive(*slot, NULL))
        list_add(calls, *slot);
}

static void count_read(Expr **slot, void *reads)
{
    if ((*slot)->value)
        map_count(reads, (*slot)->var, 1);
}

/* Every register from outside that the loop changes must be a sum that it does not otherwise read.
 * Returns what stands in the way, or NULL. */
static const char *find_reductions(Vectoriser *vectoriser)
{
    List *assigned = assigned_variables(vectoriser->loop);
    if (!list_length(assigned))
        return NULL;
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
    FOR_EACH (Var, var, assigned) {
        if (map_has(others, var) || map_count(reads, var, 0) != 0)
            return scratch_format("'%s' is carried from trip to trip, and is not a sum whose order is free",
                                  var->name);
        if (map_has(registers, var))
            list_add(vectoriser->reductions, var);
    }
    return NULL;
}

static bool is_sum_only(const Access *access)
{
    return list_length(access->increments) && !access->is_read && !access->is_set;
}

static bool is_stationary(const Access *access)
{
    return access->is_regular && access->stream.stride == 0;
}

/* Its increments are made after the loop, or after each stretch of it. */
static bool is_put_off(const Vectoriser *vectoriser, const Access *access)
{
    return is_sum_only(access) &&
           (is_stationary(access) || !access->is_regular || list_has(vectoriser->buffered, access));
}

/* Whether it may be made earlier or later in its trip than it stands. */
static bool is_movable(const Vectoriser *vectoriser, const Access *access)
{
    FOR_EACH (Access, other, vectoriser->accesses)
        if (may_meet_within_trip(access, other) && (access_writes(access) || access_writes(other)) &&
            !(is_sum_only(access) && is_sum_only(other)))
            return false;
    return true;
}

/* Arranges that two accesses do not meet within the loop; false if that can't be done. */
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
        if (meeting == MEETING_LIKELY && is_computable(&vectoriser->scope, later) &&
            is_movable(vectoriser, later)) {
            list_add(vectoriser->buffered, later);
            return true;
        }
    }
    return add_overlap_test(vectoriser, earlier, later);
}

/* What stands in the way; NULL if nothing does. */
static const char *plan_accesses(const Vectoriser *vectoriser)
{
    /* Gathering and scattering through buffers pays only if there is much to do in between. */
    bool is_heavy =
        list_length(vectoriser->library_math) || list_length(vectoriser->loop->body) >= LEAST_STAGED_BODY;
    bool is_staged = is_heavy && can_stage(vectoriser);
    int balance = 0;
    FOR_EACH (Access, access, vectoriser->accesses) {
        bool is_summed =
            is_stationary(access) && is_sum_only(access) && is_computable(&vectoriser->scope, access);
        if (is_staged && !access->is_regular && type_is_floating(access->place->type) &&
            is_movable(vectoriser, access))
            list_add(vectoriser->staged, access);
        else if (access_writes(access) && (!access->is_regular || (is_stationary(access) && !is_summed)))
            return scratch_format("several trips may write one element of '%s'", place_name(access->place));
        for (int i = 0; i < access_index; i++) {
            const Access *earlier = list_at(vectoriser->accesses, i);
            if (!separate(vectoriser, earlier, access))
                return access_writes(access) ? meeting_text(access->place, earlier->place)
                                             : meeting_text(earlier->place, access->place);
        }
        /* Fields of an array of records lie close enough to be loaded together. */
        bool is_dense =
            access->is_regular && ABS(access->stream.stride) <= 4 * type_bytes(access->place->type);
        balance += is_stationary(access) ? 0 : is_dense ? 1 : -COST_OF_GATHERING;
    }
    return balance > 0 || is_heavy ? NULL : "too few of its elements lie side by side";
}

static void emit_vector_loop(Vectoriser *vectoriser, Builder *at)
{
    Stmt *loop = vectoriser->loop;
    Builder opening = {list_new(), at->span};
    Builder closing = {list_new(), at->span};
    Builder after = {list_new(), at->span};
    FOR_EACH (Expr, call, vectoriser->library_math)
        call->is_approximate = true;
    FOR_EACH (Access, access, vectoriser->accesses) {
        if (is_sum_only(access) && is_stationary(access)) {
            Expr *address = address_on_trip(&vectoriser->scope, access, loop->value);
            Var *sum = redirect_increments(at, access);
            list_add(vectoriser->reductions, sum);
            emit_increment(&after, access, address, expr_var(sum), false);
        } else if (is_sum_only(access) && !is_put_off(vectoriser, access) &&
                   list_length(access->increments) > 1 && access->is_unconditional &&
                   is_computable(&vectoriser->scope, access) && is_movable(vectoriser, access)) {
            /* One store in place of several, some of which would need masks. */
            Expr *address = address_on_trip(&vectoriser->scope, access, expr_var(loop->var));
            if (address)
                emit_increment(&closing, access, address, expr_var(redirect_increments(&opening, access)),
                               true);
        }
    }
    list_add_all(opening.block, loop->body);
    list_add_all(opening.block, closing.block);
    loop->body = opening.block;
    loop->is_simd = true;
    loop->is_reversed = false;
    loop->reductions = vectoriser->reductions;
    if (list_length(vectoriser->buffered) || list_length(vectoriser->staged))
        emit_buffered(vectoriser, at);
    else
        list_add(at->block, loop);
    list_add_all(at->block, after.block);
}

/* What stands in the way; NULL if nothing does. */
static const char *plan_loop(Vectoriser *vectoriser, const Analysis *analysis, Stmt *loop, const List *nest)
{
    long long trips = 0;
    if (polynomial_is_constant(polynomial_of_trips(loop), &trips) && trips < FEWEST_TRIPS)
        return "it makes too few trips";
    *vectoriser = (Vectoriser){loop,
                               .reductions = list_new(),
                               .buffered = list_new(),
                               .staged = list_new(),
                               .library_math = list_new(),
                               .ranges = list_new(),
                               .tests = list_new(),
                               .distinct = list_new()};
    const char *obstacle = unfit_body(loop->body);
    obstacle = obstacle ? obstacle : find_reductions(vectoriser);
    if (obstacle)
        return obstacle;
    block_walk_unshared(loop->body, collect_library_math, vectoriser->library_math);
    vectoriser->scope = loop_scope(loop, stmt_writes(analysis, loop));
    vectoriser->scope.nest = nest;
    vectoriser->accesses = loop_accesses(&vectoriser->scope);
    return plan_accesses(vectoriser);
}

bool would_vectorise(const Analysis *analysis, Stmt *loop)
{
    return !plan_loop(&(Vectoriser){NULL}, analysis, loop, list_of(loop));
}

typedef struct {
    const Analysis *analysis;
    Map *nests; /* of each STMT_FOR */
} Vectorising;

static void find_nests(Map *nests, const Block *block, const List *around)
{
    FOR_EACH (Stmt, stmt, block) {
        List *nest = stmt->kind == STMT_FOR ? list_copy(around) : NULL;
        if (nest) {
            list_add(nest, stmt);
            map_put(nests, stmt, nest);
        }
        find_nests(nests, stmt->body, nest ? nest : around);
        find_nests(nests, stmt->other, around);
    }
}

/* A loop of the source may have become several. */
static const char *role_of(const Stmt *loop)
{
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->target && type_is_floating(stmt->target->type) && is_shadow(stmt->target))
            return "the loop's derivative";
    return "the loop";
}

static void explain_vectors(const Vectoriser *vectoriser, bool is_tested)
{
    Span span = vectoriser->loop->span;
    explain(span, "%s is vectorised%s", role_of(vectoriser->loop),
            is_tested ? ", if a test at run time finds its arrays apart" : "");
    FOR_EACH (Access, access, vectoriser->buffered)
        explain(span, "what neighbouring trips add to '%s' is gathered through a buffer",
                place_name(access->place));
    FOR_EACH (Access, access, vectoriser->staged)
        explain(span, "the scattered elements of '%s' go through a buffer", place_name(access->place));
}

static bool vectorise_loop(Builder *at, Stmt *loop, void *context)
{
    const Vectorising *vectorising = context;
    Vectoriser vectoriser = {NULL};
    const char *obstacle = loop->kind == STMT_FOR ? plan_loop(&vectoriser, vectorising->analysis, loop,
                                                              map_get(vectorising->nests, loop))
                                                  : "its trips are not counted";
    if (obstacle && is_explaining() && stmt_is_loop(loop) && !block_has_loop(loop->body))
        explain(loop->span, "%s is not vectorised: %s", role_of(loop), obstacle);
    if (obstacle)
        return false;
    bool is_tested = list_length(vectoriser.tests) || list_length(vectoriser.distinct);
    if (is_explaining())
        explain_vectors(&vectoriser, is_tested);
    if (!is_tested) {
        emit_vector_loop(&vectoriser, at);
        return true;
    }
    Builder entered = inside(emit_if(at, expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit))));
    Stmt *choice = emit_if(&entered, emit_overlap_tests(&vectoriser, &entered));
    choice->other = block_copy(list_of(loop), map_new());
    ((Stmt *)list_at(choice->other, 0))->comment = NULL;
    emit_vector_loop(&vectoriser, &(Builder){choice->body, at->span});
    return true;
}

void vectorise(const Analysis *analysis, Function *function)
{
    int size = block_size(function->body);
    Vectorising vectorising = {analysis, map_new()};
    find_nests(vectorising.nests, function->body, NULL);
    block_rewrite(function->body, vectorise_loop, &vectorising);
    /* A loop that is only marked leaves nothing to clean up. */
    if (block_size(function->body) != size)
        tidy_sums(function);
}
