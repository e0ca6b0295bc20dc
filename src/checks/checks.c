/* Equality tests on active reals, derivatives that an integer swallows, and C's arguments. The Fortran front
 * end checks its own, since the IR does not show how they were written. */
#include "checks/checks.h"

typedef struct {
    const Activity *activity;
    Diagnostics *diags;
    Map *tested; /* the routines that have had their one warning of an equality */
    const Stmt *stmt;
    const Expr *varied; /* the first such place that is read */
    bool is_useful;     /* any of those is */
} Checker;

static const char *routine_name(const Checker *checker)
{
    return checker->stmt->facts->function->name;
}

static bool is_in_c(const Stmt *stmt)
{
    const SourceFile *file = stmt->facts->function->file;
    return file && file->form == SOURCE_C;
}

static void note_varied(Checker *checker, const Expr *expr)
{
    const Activity *activity = checker->activity;
    if (!type_is_floating(expr->type))
        return;
    if (expr_is_place(expr) && spread_reaches_place(activity->varied, expr, checker->stmt->facts)) {
        checker->varied = checker->varied ? checker->varied : expr;
        /* An array that matters anywhere counts. */
        checker->is_useful |= spread_reaches_place(activity->useful, expr, NULL);
    }
    for (int i = 0; expr->kind == EXPR_OP && i < expr->count; i++)
        if (operand_has_derivative(expr, i))
            note_varied(checker, expr->operands[i]);
}

static bool is_unnamed(const Expr *place)
{
    return place_variable(place) && !place_variable(place)->span.line;
}

static const char *varied_name(const Checker *checker)
{
    return is_unnamed(checker->varied) ? "a value" : arena_format("'%s'", place_name(checker->varied));
}

/* ---- Equality ---- */

static bool may_end(const Block *block)
{
    const Stmt *last = list_last(block);
    return !last || !stmt_callee(last) || !stmt_callee(last)->is_noreturn;
}

/* Whether the choice makes a difference to derivatives. One that stops the program does not. */
static bool decides_derivatives(const Stmt *stmt)
{
    if (stmt->kind != STMT_IF)
        return stmt->kind == STMT_ASSIGN && stmt->facts->is_active;
    if (!may_end(stmt->body) || !may_end(stmt->other))
        return false;
    FOR_EACH_STMT (inner, list_of((Stmt *)stmt))
        if (inner->facts->is_active || inner->kind == STMT_RETURN || inner->construct)
            return true;
    return false;
}

static bool is_same(const Expr *node, const void *expr)
{
    return expr_equal(node, expr);
}

/* Where a divisor is zero and its dividend is not, or under a root, there is no slope to get right. */
static bool is_singular_at_zero(const Expr *node, const void *tested)
{
    if (expr_is_op(node, OP_DIV))
        return expr_any(node->operands[1], is_same, tested) && !expr_any(node->operands[0], is_same, tested);
    return (expr_is_op(node, OP_SQRT) || expr_is_op(node, OP_LOG)) && expr_equal(node->operands[0], tested);
}

static bool guards_singularity(const Stmt *stmt, const Expr *test)
{
    int zero = expr_is_number(test->operands[1], 0);
    FOR_EACH_STMT (inner, expr_is_number(test->operands[zero], 0) ? list_of((Stmt *)stmt) : NULL)
        if (expr_any(inner->value, is_singular_at_zero, test->operands[!zero]))
            return true;
    return false;
}

static void check_equality(Expr **slot, void *context)
{
    Checker *checker = context;
    const Expr *test = *slot;
    if (!(expr_is_op(test, OP_EQ) || expr_is_op(test, OP_NE)) || !type_is_floating(test->operands[0]->type) ||
        expr_equal(test->operands[0], test->operands[1]))
        return;
    checker->varied = NULL;
    note_varied(checker, test->operands[0]);
    note_varied(checker, test->operands[1]);
    if (!checker->varied || is_unnamed(checker->varied) || !decides_derivatives(checker->stmt) ||
        guards_singularity(checker->stmt, test) ||
        !map_add(checker->tested, function_origin(checker->stmt->facts->function)))
        return;
    diag_warning(checker->diags, checker->stmt->span,
                 "%s is active, and is tested for equality: where that holds, the derivative is that of the "
                 "special case",
                 varied_name(checker));
    diag_help(checker->diags,
              "make sure that the special case has the right slope too, as 'y = x' has for sin(x) at 0");
    diag_code(checker->diags, "DF06", routine_name(checker));
}

/* ---- Integers ---- */

/* An index that is taken from a real is ordinary, and so is a whole part beside its fraction. */
static void check_truncation(Checker *checker)
{
    const Stmt *stmt = checker->stmt;
    if (stmt->kind != STMT_ASSIGN || stmt->target->type->kind != TYPE_INTEGER ||
        !expr_is_op(stmt->value, OP_CONVERT) || !spread_reaches(checker->activity->useful, stmt->facts->node))
        return;
    checker->varied = NULL;
    checker->is_useful = false;
    note_varied(checker, stmt->value->operands[0]);
    if (!checker->varied || checker->is_useful)
        return;
    diag_warning(checker->diags, stmt->span,
                 "the derivative of %s is lost in the integer '%s', on which a result depends",
                 varied_name(checker), place_name(stmt->target));
    diag_help(checker->diags, "declare it as a real, unless it is meant to be a whole number");
    diag_code(checker->diags, "AD04", routine_name(checker));
}

/* ---- C's arguments ---- */

/* In bytes, from a constant element of an array to its end; 0 if it is no such thing. */
static long bytes_given(const Expr *argument)
{
    const Expr *element =
        expr_uncast(argument)->kind == EXPR_ADDRESS ? expr_uncast(argument)->operands[0] : NULL;
    if (element && element->kind == EXPR_VAR)
        return type_bytes(element->type);
    if (!element || element->kind != EXPR_ELEMENT || element->operands[0]->kind != EXPR_VAR ||
        element->operands[0]->type->kind != TYPE_ARRAY || element->operands[1]->kind != EXPR_INTEGER)
        return 0;
    return MAX(type_bytes(element->operands[0]->type) -
                   element->operands[1]->integer * type_bytes(element->type),
               0);
}

static void check_size(const Checker *checker, const Function *callee, const Var *parameter,
                       const Expr *argument)
{
    long unit = type_bytes(type_innermost(parameter->type->element));
    long wanted = list_length(parameter->shape) ? type_bytes(parameter->type->element) : 0;
    FOR_EACH (Expr, extent, parameter->shape) {
        const Expr *value = extent;
        while (expr_is_op(value, OP_CONVERT))
            value = value->operands[0];
        if (value->kind == EXPR_VAR && list_has(callee->parameters, value->var))
            value = call_argument(checker->stmt, list_index(callee->parameters, value->var));
        if (!value || value->kind != EXPR_INTEGER || __builtin_mul_overflow(wanted, value->integer, &wanted))
            return;
    }
    long given = bytes_given(argument);
    if (!unit || !given || given >= wanted)
        return;
    diag_warning(checker->diags, checker->stmt->span,
                 "'%s' declares '%s' with %ld elements, but is given %ld", callee->name, parameter->name,
                 wanted / unit, given / unit);
    diag_help(checker->diags, "make the two agree; derivatives are saved and cleared by the declared size");
    diag_code(checker->diags, "TC30", routine_name(checker));
}

static void check_aliasing(const Checker *checker, const Function *callee, int position)
{
    const Analysis *analysis = checker->activity->analysis;
    const Var *parameter = list_at(callee->parameters, position);
    const Expr *argument = expr_uncast(call_argument(checker->stmt, position));
    FOR_EACH (Var, other, parameter->type->qualifiers & QUALIFIER_RESTRICT ? callee->parameters : NULL) {
        const Expr *twin = call_argument(checker->stmt, other_index);
        if (other == parameter || !twin || !expr_equal(expr_uncast(twin), argument) ||
            (other_index < position && other->type->qualifiers & QUALIFIER_RESTRICT))
            continue;
        bool is_written = false;
        FOR_EACH_CELL (written, facts_of(analysis, callee) ? facts_of(analysis, callee)->writes : NULL)
            FOR_EACH_CELL (target, pointer_targets(argument))
                is_written |= written->parent == position_current(target);
        if (!is_written)
            continue;
        diag_warning(checker->diags, checker->stmt->span,
                     "'%s' is given the same memory as '%s' and '%s', and writes it, though '%s' is restrict",
                     callee->name, parameter->name, other->name, parameter->name);
        diag_help(checker->diags, "pass a copy for one of them, or take restrict away");
        diag_code(checker->diags, "DF02", routine_name(checker));
    }
}

static void check_arguments(const Checker *checker)
{
    const Function *callee = stmt_callee(checker->stmt);
    if (!callee || callee->is_library || callee->interface || !is_in_c(checker->stmt))
        return;
    FOR_EACH (Var, parameter, callee->parameters) {
        if (!type_is_data_pointer(parameter->type) || !call_argument(checker->stmt, parameter_index))
            continue;
        check_size(checker, callee, parameter, call_argument(checker->stmt, parameter_index));
        check_aliasing(checker, callee, parameter_index);
    }
}

void check_call_tree(const Activity *activity, Diagnostics *diags)
{
    const Analysis *analysis = activity->analysis;
    Map *tested = map_new();
    check_assignment_before_use(analysis, diags);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, function->stands_for ? NULL : facts_of(analysis, function)->statements) {
            Checker checker = {activity, diags, tested, stmt};
            if (stmt->facts->is_frozen)
                continue;
            /* A choice within a Fortran expression may be the front end's own. */
            if (stmt->kind == STMT_IF ||
                (stmt->kind == STMT_ASSIGN && stmt->facts->is_active && is_in_c(stmt)))
                expr_walk_unshared(&stmt->value, check_equality, &checker);
            check_truncation(&checker);
            check_arguments(&checker);
        }
}
