/* The order of the steps, and what a routine does about the number of directions that it is given. */
#include "analysis/values.h"
#include "ir/arrays.h"
#include "ir/runtime.h"
#include "lower/directions/widener.h"

enum { LARGEST_REPEATED = 2000 }; /* statements */

void refuse_widening(const Widener *widener, const char *cause, const char *remedy)
{
    bool is_matrix = widener->request->is_matrix;
    diag_error(widener->diags, widener->span, "with %s, %s",
               is_matrix ? "several directions in a pass" : "-multi", cause);
    diag_help(widener->diags, "%s%s", remedy,
              is_matrix && !widener->request->is_sparse ? "; or give -nbdirs 1" : "");
}

static bool receives_derivative(const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        return is_shadow(stmt->value);
    const Stmt *push = stmt->kind == STMT_CALL ? stmt->partner : NULL;
    const Expr *pushed = !push ? NULL : push->target ? push->target : list_at(push->arguments, 0);
    return pushed && is_shadow(pushed);
}

/* To the storage planner, a derivative that it saves is a value like any other. */
static void mark_saved_derivatives(const List *functions)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (Function, function, functions)
            FOR_EACH_STMT (stmt, function->body) {
                const Expr *root = stmt->target;
                while (root && root->count && expr_is_place(root))
                    root = root->operands[0];
                if (root && root->kind == EXPR_VAR && !root->var->is_linear && receives_derivative(stmt))
                    has_changed = root->var->is_linear = true;
            }
    }
}

/* A row starts as zero only where its one number would have. */
static void settle_zeroing(const Function *function)
{
    Map *addressed = addressed_variables(function->body);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_DECLARE && type_is_scalar(stmt->var->type) && !map_has(addressed, stmt->var))
            stmt->var->starts_zero = false;
}

static bool runs_over_directions(const Widener *widener, Stmt *outer)
{
    FOR_EACH_STMT (stmt, list_of(outer))
        if (map_has(widener->loops, stmt))
            return true;
    return false;
}

/* With a constant number of trips, a compiler unrolls each loop and keeps rows in registers. */
static void repeat_for_full_rows(const Widener *widener, const Function *function)
{
    Var *count = varying_count(widener, function);
    Block *body = function->body;
    int first = 0;
    while (first < list_length(body) && !runs_over_directions(widener, list_at(body, first)))
        first++;
    if (!count || first == list_length(body) || block_size(body) > LARGEST_REPEATED)
        return;
    Block *rest = list_new();
    for (int i = first; i < list_length(body); i++)
        list_add(rest, list_at(body, i));
    list_truncate(body, first);
    Stmt *branch =
        emit_if(&(Builder){body, function->span}, expr_binary(OP_EQ, expr_var(count), stride_of(widener)));
    branch->comment = "The two branches are the same code. A constant number of directions runs faster.";
    branch->body = block_copy(rest, map_new());
    branch->other = rest;
    Map *constant = map_new();
    map_put(constant, count, expr_integer(count->type, widener->stride));
    block_substitute(branch->body, constant);
}

static void emit_count_check(const Widener *widener, Builder *at, const Function *head, Var *count)
{
    bool is_assumed = widener->request->directions.is_assumed;
    Builder wrong =
        inside(emit_if(at, expr_binary(is_assumed ? OP_NE : OP_GT, expr_var(count), stride_of(widener))));
    emit_failure(&wrong,
                 arena_format(is_assumed ? "%s needs nbdirs = %d, since adjoin was not told nbdirsmax; "
                                           "run it again with -nbdirsmax N"
                                         : "%s was given more directions than nbdirsmax, which is %d",
                              head->name, widener->stride));
}

static void emit_row_check(const Widener *widener, Builder *at, Var *array)
{
    Expr *is_wrong = expr_binary(OP_NE, expr_bound(OP_EXTENT, expr_var(array), 0), stride_of(widener));
    Builder present = array->is_optional ? inside(emit_if(at, expr_var(array))) : *at;
    Builder wrong = inside(emit_if(&present, is_wrong));
    emit_failure(&wrong, arena_format("the first extent of '%s' must be nbdirsmax, which is %d", array->name,
                                      widener->stride));
}

/* A kind of -1 is an error in any compiler, which then quotes the variable's name. */
static void emit_build_check(const Widener *widener, Builder *at)
{
    const char *text = arena_format("SUBROUTINE @\n"
                                    " %s\n"
                                    " INTEGER(MERGE(KIND(0), -1, nbdirsmax == %d)) :: run_adjoin_again\n"
                                    "END SUBROUTINE @",
                                    widener->request->directions.fortran_source, widener->stride);
    emit_call(at, NULL,
              NEW(Function, "check", &type_void, list_new(), .is_library = true,
                  .verbatim = NEW(Verbatim, "", .subroutine = text)),
              NULL);
}

/* The checks follow the statements that only name the extents of the head's arrays. */
static void check_arguments(const Widener *widener, const Function *head)
{
    Builder at = {list_new(), head->span};
    if (map_has(widener->counts, head))
        emit_count_check(widener, &at, head, map_get(widener->counts, head));
    FOR_EACH (Var, parameter, head->parameters)
        if (parameter->is_linear && parameter->type->rank && is_number(parameter->type->element))
            emit_row_check(widener, &at, parameter);
    if (widener->request->directions.fortran_source && head->interface)
        emit_build_check(widener, &at);
    int first = 0;
    FOR_EACH (Stmt, stmt, head->body) {
        bool is_naming = stmt->kind == STMT_ASSIGN && stmt_assigned(stmt) &&
                         stmt_assigned(stmt)->kind == VAR_LOCAL && type_is_integral(stmt->target->type);
        if (stmt->kind != STMT_DECLARE && !is_naming)
            break;
        first++;
    }
    FOR_EACH (Stmt, check, at.block)
        list_insert(head->body, first + check_index, check);
}

static void widen_globals(Widener *widener, const Program *program, const List *modes)
{
    List *shadows = list_new();
    FOR_EACH (Var, global, program->globals)
        list_add_all(shadows, shadow_variables(modes, global));
    FOR_EACH (Var, shadow, shadows) {
        const Var *global = shadow_primal(widener->shadows, shadow);
        if (global->initial && type_contains(shadow->type, type_is_data_pointer))
            shadow->initial = shadow_initial(shadows_holding(modes, shadow), global->initial);
    }
    FOR_EACH (Var, shadow, shadows) {
        widener->span = shadow_primal(widener->shadows, shadow)->span;
        widen_variable(widener, shadow);
        shadow->initial = shadow->initial ? widen_to(widener, shadow->type, shadow->initial) : NULL;
    }
}

bool widen_directions(const Request *request, const Program *program, const List *modes,
                      const List *signatures, const List *functions, Diagnostics *diags)
{
    Widener widener = {request,
                       list_at(modes, 0),
                       diags,
                       request->directions.stride,
                       request->is_for_fortran,
                       map_new(),
                       map_new(),
                       map_new(),
                       map_new()};
    FOR_EACH (SourceFile, file, program->files)
        widener.is_flat |= file->form != SOURCE_C;
    List *heads = list_new();
    FOR_EACH (Signature, signature, signatures) {
        list_add(heads, signature->head);
        if (signature->backward)
            list_add(heads, signature->backward);
    }
    mark_saved_derivatives(functions);
    FOR_EACH (Function, function, functions)
        settle_zeroing(function);
    pass_rows(&widener, heads, functions);
    settle_complex_layout(&widener, signatures, functions);
    settle_pointer_layout(&widener, functions);
    FOR_EACH (Function, function, functions)
        form_loops(&widener, function);
    widen_globals(&widener, program, modes);
    FOR_EACH (Function, function, functions)
        FOR_EACH (Var, parameter, function->parameters) {
            widener.span = function->span;
            widen_variable(&widener, parameter);
        }
    FOR_EACH (Function, function, functions) {
        widen_body(&widener, function);
        if (!request->is_plain)
            repeat_for_full_rows(&widener, function);
    }
    FOR_EACH (Function, head, heads)
        check_arguments(&widener, head);
    return diags->errors == 0;
}
