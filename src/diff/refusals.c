#include "diff/refusals.h"

#include "analysis/adopted.h"
#include "analysis/messages.h"
#include "analysis/netcdf.h"
#include "diff/cursor.h"
#include "diff/provision.h"
#include "rules/blas.h"
#include "rules/own.h"

static bool reads_text_or_file(const Stmt *call)
{
    CallKind kind = stmt_call_kind(call);
    const Function *callee = stmt_callee(call);
    return kind == CALL_SCAN || kind == CALL_READ || gets_from_netcdf(call) ||
           (is_standard_routine(callee) && (g_str_has_suffix(callee->qualified_name, "::operator>>") ||
                                            g_str_has_suffix(callee->qualified_name, "::read"))) ||
           (callee && callee->is_library &&
            (g_str_has_prefix(callee->name, "strto") || g_str_equal(callee->name, "atof") ||
             (callee->verbatim && g_str_equal(callee->name, "READ"))));
}

static void report_verbatim(const Stmt *call, Diagnostics *diags)
{
    const Function *callee = stmt_callee(call);
    GString *modules = text_new();
    FOR_EACH (Import, import, callee->verbatim->imports)
        if (!import->module->file && !import->module->is_intrinsic)
            g_string_append_printf(modules, "%s'%s'", modules->len ? " or " : "", import->module->name);
    if (modules->len) {
        diag_error(diags, call->span,
                   "a derivative may pass through '%s', from module %s, which is in none of the input files",
                   callee->name, modules->str);
        diag_help(diags, "add the file that defines the module; compiled module files are not read");
        diag_code(diags, "DF05", call->facts->function->name);
    } else {
        diag_error(diags, call->span,
                   "a derivative is lost in this '%s', which passes an active value on as text, as bits or "
                   "through a file",
                   callee->name);
        diag_help(diags, "keep the value in a real variable or array instead");
        diag_code(diags, "AD03", call->facts->function->name);
    }
}

static void report_message(const Stmt *call, Diagnostics *diags)
{
    const Function *callee = stmt_callee(call);
    if (message_routine(mpi_routine_stem(callee))) {
        diag_error(diags, call->span, "a derivative may pass through '%s', and cannot with these arguments",
                   callee->name);
        diag_help(diags,
                  "pass the standard's arguments, with integers of 4 bytes, and a buffer that is neither "
                  "MPI_BOTTOM, polymorphic nor from a module without source");
    } else {
        diag_error(
            diags, call->span,
            "a derivative may pass through '%s', which is not among the routines of MPI that have rules",
            callee->name);
        diag_help(diags,
                  "use sends, receives and waits, or a blocking broadcast, reduction, gather, scatter or "
                  "all-to-all; docs/mpi.md lists them");
    }
}

/* Fortran's MPI_IN_PLACE is known by its address, which the runtime can't know. */
static void report_placeholders(const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Stmt, call, analysis->messages)
        FOR_EACH_CELL (cell,
                       stmt_message(call) ? cells_union(call->facts->reads, call->facts->writes) : NULL) {
            const Var *var = cell->object->var;
            const char *stem = var && var->block ? mpi_stem(var->name) : NULL;
            if (stem && (g_str_equal(stem, "in_place") || g_str_equal(stem, "bottom"))) {
                diag_error(diags, call->span, "'%s' is passed on to this call, and would be taken for data",
                           var->name);
                diag_help(diags, "name it in the call of MPI itself");
            }
        }
}

/* The other end may be in another program, or in another head. */
static void warn_of_lone_sends(const Activity *activity, Diagnostics *diags)
{
    const Stmt *send = NULL;
    FOR_EACH (Stmt, call, activity->analysis->messages) {
        Action action = stmt_message(call) ? stmt_message(call)->action : ACTION_FREE;
        if (action == ACTION_SEND && !send && spread_reaches(activity->varied, call->facts->wire->node) &&
            list_length(floating_places(call->facts->reads)))
            send = call;
        if ((action == ACTION_RECEIVE || action == ACTION_SWAP) &&
            list_length(floating_places(call->facts->writes)))
            return;
    }
    if (send) {
        diag_warning(diags, send->span,
                     "this message gets no derivative, since no real is received in the head");
        diag_help(diags,
                  "if it needs one, differentiate a routine that calls both the sender and the receiver");
    }
}

static void report_call(const Stmt *call, Diagnostics *diags)
{
    const Function *callee = stmt_callee(call);
    FOR_EACH (Function, target, callee ? NULL : call->facts->callees)
        callee = indirect_call_kind(target) == CALL_UNKNOWN ? target : callee;
    if (!callee) {
        diag_error(diags, call->span,
                   "cannot differentiate this call: no function that the pointer could lead to was found");
        diag_help(diags, "add the file that defines the function that is passed; it must not be static");
        diag_code(diags, "DF05", call->facts->function->name);
    } else if (reads_text_or_file(call)) {
        diag_error(
            diags, call->span,
            "a derivative is lost: '%s' reads back an active value that was written to a file or string",
            function_title(callee));
        diag_help(diags, "keep the value in a variable or array instead; if what is written is never read "
                         "back, put the writing between $AD DO-NOT-DIFF and $AD END-DO-NOT-DIFF");
        diag_code(diags, "AD03", call->facts->function->name);
    } else if (callee->unreadable) {
        diag_error(diags, callee->unreadable->span, "cannot differentiate '%s': %s", function_title(callee),
                   callee->unreadable->cause);
        diag_help(diags, "%s", callee->unreadable->remedy);
        diag_code(diags, callee->unreadable->code, callee->name);
        diag_kept(diags, callee->unreadable->next);
    } else if (callee->verbatim) {
        report_verbatim(call, diags);
    } else if (blas_obstacle(callee)) {
        diag_error(diags, call->span, "cannot differentiate '%s': its definition was not found, and %s",
                   callee->name, blas_obstacle(callee));
        diag_help(diags,
                  "add the file that defines it, use a routine with a rule, or write its tangent '%s_d'",
                  callee->name);
        diag_code(diags, "DF05", call->facts->function->name);
    } else {
        diag_error(
            diags, call->span,
            "cannot differentiate '%s': its definition was not found, and a derivative may pass through it",
            function_title(callee));
        diag_help(
            diags,
            "add the file that defines it, or write its tangent '%s_d', or describe it with -ext, or accept "
            "finite differences with -differences; if it only reads what it is given, %s",
            callee->name,
            callee->interface ? "give it an interface whose dummies are INTENT(IN)"
                              : "declare its pointer parameters const");
        diag_code(diags, "DF05", call->facts->function->name);
    }
}

static bool is_crossed(const Activity *activity, const Gap *gap)
{
    const Function *callee = gap->is_pun ? NULL : stmt_callee(gap->stmt);
    bool is_varied = spread_reaches(activity->varied, gap->node);
    bool is_useful = spread_reaches(activity->useful, gap->node);
    if (reaches_unseen_memory(callee))
        return is_varied || is_useful || g_str_has_prefix(mpi_routine_stem(callee), "start");
    /* A call that takes no part would leave the other end of its message waiting for a derivative. */
    return (is_varied && is_useful) ||
           (callee && gap->stmt->facts->wire && gap->stmt->facts->wire->has_shadow);
}

static bool is_varied(const Activity *activity, const Expr *expr, const StmtFacts *when)
{
    if (expr_is_place(expr))
        return spread_reaches_place(activity->varied, expr, when);
    for (int i = 0; i < expr->count; i++)
        if (is_varied(activity, expr->operands[i], when))
            return true;
    return false;
}

/* Whether a call is given nothing active, and can only have got it from state that it shares. */
static bool is_fed_from_outside(const Activity *activity, const Stmt *call)
{
    bool is_given = false;
    FOR_EACH (Expr, argument, call->arguments)
        is_given |= (type_is_data_pointer(argument->type) && expr_uncast(argument)->kind != EXPR_STRING) ||
                    is_varied(activity, argument, call->facts);
    const Function *callee = stmt_callee(call);
    return !is_given && callee && !callee->is_library && !callee->unreadable && !callee->verbatim;
}

static void report_shared_state(const Stmt *call, Diagnostics *diags)
{
    diag_error(
        diags, call->span,
        "cannot differentiate '%s': its definition was not found, and it may return an active value that "
        "is in a global or was given to another routine without source",
        function_title(stmt_callee(call)));
    diag_help(diags, "add the file that defines it; if it depends on its arguments alone, %s",
              stmt_callee(call)->interface ? "give it a PURE interface"
                                           : "declare it __attribute__((const))");
    diag_code(diags, "DF05", call->facts->function->name);
}

static void report_gaps(const Activity *activity, Diagnostics *diags)
{
    /* Of a round trip through a file, the read is the place to show. */
    bool has_reader = false;
    FOR_EACH (Gap, gap, flow_gaps(activity->analysis->graph))
        has_reader |= is_crossed(activity, gap) && !gap->is_pun && reads_text_or_file(gap->stmt);
    FOR_EACH (Gap, gap, flow_gaps(activity->analysis->graph)) {
        if (!is_crossed(activity, gap))
            continue;
        const Function *callee = stmt_callee(gap->stmt);
        if (gap->is_pun) {
            diag_error(diags, gap->stmt->span,
                       "a derivative is lost through a type pun: the bits of an active real are read as "
                       "another type");
            diag_help(diags, "use arithmetic, or frexp, ldexp, copysign or fabs, in place of the bits; copy "
                             "reals with memcpy");
            diag_code(diags, "AD01", gap->stmt->facts->function->name);
        } else if (gap->stmt->facts->wire) {
            report_message(gap->stmt, diags);
        } else if (has_reader && is_standard_routine(callee) && !reads_text_or_file(gap->stmt)) {
            continue;
        } else if (is_fed_from_outside(activity, gap->stmt)) {
            report_shared_state(gap->stmt, diags);
        } else if (!has_reader || reads_text_or_file(gap->stmt) || !callee || !callee->is_library) {
            report_call(gap->stmt, diags);
        }
    }
}

/* Such a call becomes a choice among known routines, which stops the program at any other. */
static bool is_dispatched(const Stmt *call)
{
    return call && !stmt_callee(call) && call->facts->callees && call->facts->is_active;
}

static void report_foreign_memory(const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Object, object, analysis->memory->objects) {
        if (object->kind != OBJECT_FOREIGN || !object->whole->has_shadow || is_dispatched(object->site))
            continue;
        const Function *callee = object->site ? stmt_callee(object->site) : NULL;
        Span span = object->site ? object->site->span : analysis->head->span;
        if (callee) {
            diag_error(
                diags, span,
                "active values are stored in memory that comes from '%s', whose definition was not found",
                function_title(callee));
            diag_help(diags, "add the file that defines it, or allocate the memory with malloc");
            diag_code(diags, "DF05", object->site->facts->function->name);
        } else {
            diag_error(diags, span,
                       "active values are stored at an address that was made from an integer or by an "
                       "unknown routine");
            diag_help(diags, "keep the address in a pointer, and move it by pointer arithmetic");
            diag_code(diags, "AD02", NULL);
        }
    }
}

/* A routine that was not read could do anything to private state, and can't be copied into the output. */
static void report_unreadable(const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            FOR_EACH (Function, callee, stmt->facts->callees)
                if (callee->unreadable && callee->is_private && !callee->is_library) {
                    diag_error(diags, callee->unreadable->span, "%s", callee->unreadable->cause);
                    diag_help(diags, "%s", callee->unreadable->remedy);
                }
}

static bool is_untraceable(const Expr *expr, const void *unused)
{
    return expr_is_op(expr, OP_CONVERT) && type_is_pointer(expr->type) &&
           type_is_integral(expr->operands[0]->type) && any_has_shadow(expr->cells) &&
           !expr_any(expr, is_pointer_to_integer, unused);
}

/* A pointer's shadow follows from that of the pointer it was made from, which must be in sight. */
static void report_untraceable_pointers(const Stmt *stmt, Diagnostics *diags)
{
    bool is_made =
        expr_any(stmt->value, is_untraceable, NULL) || expr_any(stmt->target, is_untraceable, NULL);
    FOR_EACH (Expr, argument, stmt->arguments)
        is_made |= expr_any(argument, is_untraceable, NULL);
    if (is_made) {
        diag_error(diags, stmt->span,
                   "a derivative is lost: a pointer to active values is made from a stored integer");
        diag_help(diags, "keep the address in a pointer, or convert it there and back in one expression");
        diag_code(diags, "AD02", stmt->facts->function->name);
    }
    if (stmt_callee(stmt) && stmt_call_kind(stmt) == CALL_UNKNOWN && !stmt->facts->is_frozen &&
        !stmt_adopted(stmt) && stmt->target && type_is_pointer(stmt->target->type) &&
        any_has_shadow(pointer_targets(stmt->target)) && stmt->target->value)
        report_call(stmt, diags);
}

static void report_early_stop(const Analysis *analysis, const Stmt *call, Diagnostics *diags)
{
    const Function *callee = stmt_callee(call);
    if (!callee || !callee->stops_early || !facts_of(analysis, callee)->is_active)
        return;
    diag_error(diags, call->span,
               "cannot differentiate '%s': it may stop before its derivative has converged",
               callee->qualified_name);
    diag_help(diags,
              "use an LU, Cholesky or QR factorisation, or the eigenvalues of a real symmetric matrix; or "
              "supply the derivative of the function that calls it");
}

bool refuse_lost_derivatives(const Activity *activity, Diagnostics *diags)
{
    int errors = diags->errors;
    report_unreadable(activity->analysis, diags);
    report_gaps(activity, diags);
    report_placeholders(activity->analysis, diags);
    refuse_partial_rules(activity, diags);
    FOR_EACH (Function, function, activity->analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(activity->analysis, function)->statements) {
            report_untraceable_pointers(stmt, diags);
            report_early_stop(activity->analysis, stmt, diags);
        }
    if (diags->errors == errors)
        report_foreign_memory(activity->analysis, diags);
    warn_of_lone_sends(activity, diags);
    return diags->errors > errors;
}

bool refuse_hidden_workspaces(const List *terminals, Diagnostics *diags)
{
    FOR_EACH (Terminal, terminal, terminals) {
        const Port *port = terminal->port;
        const Cell *cell = terminal->cell;
        bool is_hidden =
            port->var && port->var->kind == VAR_GLOBAL && port->var->is_private && !port->is_named;
        if (!is_hidden || cell->holds != HOLDS_POINTER || !cell->has_shadow || cell->is_written ||
            cell->object->kind != OBJECT_ENTRY || cell->object->var != port->var ||
            cell->object->via->is_written || has_known_extent(cell))
            continue;
        diag_error(
            diags, port->var->span,
            "'%s' leads to active values through an unknown number of pointers that are set outside the head",
            port->name);
        diag_help(diags, "pass it to the head as an argument, or make it one flat array");
        return true;
    }
    return false;
}

bool refuse_unseedable(const Signature *signature, const List *terminals, Diagnostics *diags)
{
    FOR_EACH (Terminal, terminal, signature->mode == MODE_REVERSE ? terminals : NULL) {
        const Object *object = terminal->cell->object;
        const Var *var = terminal->port->var;
        /* A workspace that a global keeps between calls is no result, unless the user says so. */
        if (var && var->kind == VAR_GLOBAL && !terminal->port->is_named)
            continue;
        if (needs_handover(signature, terminal) && !can_hand_over(terminal)) {
            diag_error(
                diags, var ? var->span : signature->head->span,
                "'%s%s' is listed and may be reallocated, but it is polymorphic, or it holds or lies in "
                "something else that may be",
                terminal->port->name, g_strdelimit(arena_format("%s", terminal->path), ".", '%'));
            diag_help(diags, "allocate it outside the head and assign to its elements, or list only the "
                             "components that are not reallocated");
            return true;
        }
        if (object->kind != OBJECT_HEAP || !terminal->is_dependent || !terminal->cell->has_shadow ||
            stmt_allocation(object->site).kind == ALLOCATION_ALLOCATE)
            continue;
        diag_error(diags, object->site->span,
                   "the dependent '%s' is allocated here, so the caller of the reverse routine has nowhere "
                   "to put its seed",
                   terminal->port->name);
        diag_help(diags, "differentiate a routine that writes its result to memory that it is given");
        return true;
    }
    return false;
}

static bool copies_mixed_reals(const Stmt *stmt)
{
    const CellSet *copied = NULL;
    FOR_EACH (Copy, copy, stmt->facts->copies)
        copied = cells_union(copied, copy->to);
    FOR_EACH_CELL (cell, copied) {
        const Type *held = cell->parent->type;
        if (!cell->has_shadow || !cell_is_floating(cell) || !held || !type_has_union(held))
            continue;
        FOR_EACH (Cell, other, cell->parent->children)
            if (other != cell && other->has_shadow && cell_is_floating(other) && cells_have(copied, other))
                return true;
    }
    return false;
}

bool refuse_mixed_copies(const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            if (copies_mixed_reals(stmt)) {
                diag_error(diags, stmt->span,
                           "this copies a union that has active reals of two sizes, and reverse mode cannot "
                           "tell which it holds");
                diag_help(diags, "copy the member that is in use, or make the union a structure");
                return true;
            }
    return false;
}
