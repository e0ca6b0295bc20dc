/* Runs the statements of a body that structure.c has prepared. */
#include "dynamic/specialise/specialiser.h"

static void run_if(Specialiser *s, const Stmt *stmt)
{
    Expr *condition = evaluate_condition(s, stmt->value);
    if (decision(condition) >= 0 || s->is_unreachable) {
        run_block(s, decision(condition) ? stmt->body : stmt->other);
        return;
    }
    s->refusals += s->must_be_linear && is_varied(condition);
    Fork fork = fork_open(s, condition);
    run_block(s, stmt->body);
    fork_else(s, &fork, NULL);
    run_block(s, stmt->other);
    fork_close(s, &fork, NULL);
}

static void run_guarded(Specialiser *s, const Stmt *stmt)
{
    Expr *error = new_variable("problem", kind_named(kind_unknown(false), s->loops));
    Fork fork = fork_open(s, expr_node(OP_ATTEMPT, list_of(error)));
    fork.branch->is_guarded = true;
    bool was_attempting = s->is_attempting;
    s->is_attempting = true;
    assign(s, stmt->target, stmt->value);
    s->is_attempting = was_attempting;
    fork_else(s, &fork, NULL);
    /* The program must not catch a refusal. */
    compute_all(s, "adjoin_rethrow", list_of(error), 0);
    write_variable(s, stmt->limit->var, number(1));
    if (stmt->shadow)
        write_variable(s, stmt->shadow->var, error);
    fork_close(s, &fork, NULL);
}

void run_block(Specialiser *s, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        if (s->is_unreachable || s->must_restart)
            return;
        const MatlabFile *file = s->frame->routine->file;
        if (stmt->span.file && (file->origin == ORIGIN_USER || !s->at.span.line))
            s->at.span = stmt->span;
        if (stmt->kind == STMT_ASSIGN && stmt->is_guarded)
            run_guarded(s, stmt);
        else if (stmt->kind == STMT_ASSIGN)
            assign(s, stmt->target, stmt->value);
        else if (stmt->kind == STMT_IF)
            run_if(s, stmt);
        else if (stmt->kind == STMT_LOOP)
            run_loop(s, stmt);
        else if (stmt->kind == STMT_DECLARE && stmt->name)
            declare_global(s, stmt);
        else
            run_block(s, stmt->body);
    }
}
