/* Gives a derivative's questions about checkpoints and threads the answers of a run that has neither, and
 * removes what can then not happen. */
#include "higher/adopter.h"
#include "optimise/dead.h"
#include "prepare/prepare.h"

static const char *const answered_with_zero[] = {"apart",      "begin_part", "block_start",  "fork",
                                                 "is_careful", "is_due",     "is_replaying", "rolls_back",
                                                 "steps",      "steps_back", "note",         NULL};
static const char *const answered_with_one[] = {"colours", "must_release", "parts", "turns", NULL};
static const char *const dropped[] = {
    "charge", "deliver", "end_part", "fresh",     "guard",      "guard_each", "guard_runs", "inputs_change",
    "join",   "journal", "merge",    "note_span", "steps_done", "steps_end",  "turn",       NULL};

typedef struct {
    Map *answers; /* variable to the constant that a call has given it */
    Map *bases;   /* the variable for a note, to the array that it is about */
    const Expr *trips;
    Builder opening;
} Folding;

/* NULL if the call is not one of these. */
static Expr *answer_to(Folding *folding, const Stmt *call, const char *name)
{
    if (g_str_equal(name, "fork"))
        folding->trips = list_last(call->arguments);
    if (g_str_equal(name, "part_start") && folding->trips)
        return expr_select(copy_of_argument(call, 1), expr_copy(folding->trips),
                           expr_zero(folding->trips->type));
    if (g_str_equal(name, "block") && call_argument(call, 2)->kind == EXPR_VAR)
        return expr_copy(map_get(folding->bases, call_argument(call, 2)->var));
    if (g_str_equal(name, "share"))
        return call_argument(call, 0);
    bool is_one = g_strv_contains(answered_with_one, name);
    return is_one || g_strv_contains(answered_with_zero, name) ? expr_integer(&type_int, is_one) : NULL;
}

static void fold_call(Folding *folding, Stmt *call)
{
    const char *name = runtime_call_name(call);
    Expr *answer = *name ? answer_to(folding, call, name) : NULL, *target = call->target;
    if (!answer && !g_strv_contains(dropped, name))
        return;
    Expr *base = g_str_equal(name, "note") && target ? expr_uncast(call_argument(call, 2)) : NULL;
    leave_anchor(call);
    if (base) {
        Var *kept = emit_let(&folding->opening, "base", expr_zero(type_unqualified(base->type)));
        emit_assign(&(Builder){call->body, call->span}, expr_var(kept), base);
        map_put(folding->bases, target->var, expr_var(kept));
    }
    if (!answer || !target)
        return;
    bool is_constant = answer->kind == EXPR_INTEGER;
    answer = is_constant ? expr_integer(type_unqualified(target->type), answer->integer) : answer;
    emit_assign(&(Builder){call->body, call->span}, target, answer);
    if (is_constant && target->kind == EXPR_VAR && type_is_integral(target->type))
        map_put(folding->answers, target->var, answer);
}

/* The constant that an assignment gives, if the answers are as thought. */
static Expr *constant_of(const Folding *folding, const Stmt *stmt)
{
    Expr *value = stmt->kind == STMT_ASSIGN ? expr_copy(stmt->value) : NULL;
    if (value)
        expr_substitute(&value, folding->answers);
    return value && value->kind == EXPR_INTEGER ? value : NULL;
}

/* A front end may pass an answer on to a second variable, and the source may use either for more. */
static void settle_answers(const Folding *folding, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body) {
        Var *var = stmt_assigned(stmt);
        const Expr *source = var && stmt->kind == STMT_ASSIGN ? stmt->value : NULL;
        if (source && source->kind == EXPR_VAR && var->kind == VAR_LOCAL &&
            map_has(folding->answers, source->var))
            map_put(folding->answers, var, map_get(folding->answers, source->var));
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH_STMT (stmt, function->body) {
            const Expr *answer = stmt_assigned(stmt) ? map_get(folding->answers, stmt_assigned(stmt)) : NULL;
            const Expr *value = answer ? constant_of(folding, stmt) : NULL;
            if (answer && (!value || value->integer != answer->integer))
                has_changed = map_remove(folding->answers, stmt_assigned(stmt));
        }
    }
}

void fold_checkpoints_and_threads(Function *function)
{
    Folding folding = {map_new(), map_new(), NULL, {list_new(), function->span}};
    FOR_EACH_STMT (stmt, function->body)
        fold_call(&folding, stmt);
    FOR_EACH_STMT (stmt, folding.trips ? function->body : NULL)
        if (stmt->directive) {
            stmt->directive = NULL;
            stmt->arguments = NULL;
        }
    list_add_all(folding.opening.block, function->body);
    function->body = folding.opening.block;
    flatten_blocks(function->body);
    settle_answers(&folding, function);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_IF)
            expr_substitute(&stmt->value, folding.answers);
    remove_dead_code(function);
}
