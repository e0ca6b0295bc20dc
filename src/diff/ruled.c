#include "diff/ruled.h"

#include "diff/lineariser.h"
#include "ir/hints.h"
#include "ir/runtime.h"

enum { FARTHEST_TEMPORARY = 64 }; /* statements */

bool is_backward_part(const Stmt *stmt)
{
    return stmt->is_undo && stmt_ruled(stmt) && stmt_ruled(stmt)->derivative == stmt;
}

bool is_ruled_original(const Stmt *stmt)
{
    return stmt_ruled(stmt) && stmt->facts->stmt == stmt;
}

bool is_reread(const RuledCall *ruled, int index)
{
    return ruled->rule->operands[index].is_array && ruled->uses[index].is_needed_on_exit;
}

bool operand_runs(const RuledCall *ruled, int index, Runs *runs)
{
    if (ruled->rule->operands[index].is_array)
        return ruled->rule->extent(ruled, index, runs);
    Expr *one = expr_integer(&type_int, 1);
    *runs = (Runs){one, expr_copy(one), expr_copy(one)};
    return true;
}

static double guessed_count(const Expr *count)
{
    return count->kind == EXPR_INTEGER ? MAX((double)count->integer, 1) : GUESSED_TRIPS;
}

double guessed_elements(const RuledCall *ruled, int index)
{
    Runs runs;
    return operand_runs(ruled, index, &runs) ? guessed_count(runs.length) * guessed_count(runs.count) : 0;
}

Stmt *emit_runs_call(Builder *at, const char *routine, const RuledCall *ruled, int index)
{
    Runs runs;
    bool is_known = operand_runs(ruled, index, &runs);
    g_assert(is_known);
    const OperandUse *use = &ruled->uses[index];
    return emit_call(at, NULL, runtime_function(routine), expr_copy(use->address),
                     expr_sizeof(use->place->type), runs.length, runs.count, runs.stride, NULL);
}

void emit_kept_entries(Builder *at, RuledCall *ruled)
{
    FOR_EACH_USE (use, ruled)
        if (use->is_needed_on_entry && !ruled->has_kept_entries)
            emit_runs_call(at, "adjoin_push_runs", ruled, use_index);
    ruled->has_kept_entries = true;
}

static void emit_derivative(Builder *at, RuledCall *ruled, bool is_reverse)
{
    ruled->derivative = ruled->rule->derive(at, ruled, is_reverse);
    if (ruled->derivative)
        ruled->derivative->is_undo = is_reverse;
}

void emit_kept_exits(Builder *at, RuledCall *ruled)
{
    FOR_EACH_USE (use, ruled)
        if (use->is_kept)
            emit_runs_call(at, "adjoin_push_runs", ruled, use_index);
    emit_derivative(at, ruled, true);
}

/* ---- Linearising ---- */

typedef struct {
    const Lineariser *lineariser;
    Builder *at;
    Stmt *call;
    RuledCall *ruled;
    int start; /* of what has been emitted for the call */
} Site;

static bool has_place(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_place(node);
}

/* What a temporary was given just before the call, so that its address could be passed. NULL unless that is
 * a constant, or an integer that can be computed again from registers. */
static Expr *passed_value(const Site *site, const Var *temporary)
{
    List *changed = list_new();
    for (int i = site->start - 1; i >= MAX(site->start - FARTHEST_TEMPORARY, 0); i--) {
        const Stmt *stmt = list_at(site->at->block, i);
        if (stmt->kind == STMT_DECLARE)
            continue;
        if (stmt->kind != STMT_ASSIGN || !stmt_assigned(stmt))
            return NULL;
        if (stmt_assigned(stmt) != temporary) {
            list_add(changed, stmt_assigned(stmt));
            continue;
        }
        bool holds = type_is_integral(temporary->type) ? !reads_memory(stmt->value)
                                                       : !expr_any(stmt->value, has_place, NULL);
        FOR_EACH (Var, var, changed)
            holds &= !expr_mentions(stmt->value, var);
        return holds ? expr_copy(stmt->value) : NULL;
    }
    return NULL;
}

static Expr *emit_character_code(Builder *at, const Expr *text)
{
    const Type *readable =
        type_with_element(text->type, type_qualified(text->type->element, QUALIFIER_CONST));
    Function *code = NEW(Function, "text", &type_int, list_of(NEW(Var, "argument", readable, VAR_PARAMETER)),
                         .is_library = true, .is_stateless = true,
                         .verbatim = NEW(Verbatim, "IACHAR(TRANSFER({0}, ' '))"));
    Var *letter = emit_declare(at, var_new("letter", &type_int))->var;
    emit_call(at, expr_var(letter), code, expr_copy(text), NULL);
    return expr_var(letter);
}

static Expr *load_of(const OperandUse *use)
{
    Expr *load = expr_dereference(expr_copy(use->address));
    load->cells = use->place->cells;
    return load;
}

static Expr *scalar_behind(const Site *site, const OperandUse *use)
{
    const Expr *literal = expr_uncast(use->address);
    if (literal->kind == EXPR_STRING && expr_spelling(literal)[0] == '"' &&
        g_ascii_isalnum(expr_spelling(literal)[1]))
        return expr_integer(&type_int, expr_spelling(literal)[1]);
    if (use->place->type->is_verbatim)
        return emit_character_code(site->at, use->address);
    Expr *load = load_of(use);
    Expr *passed = load->kind == EXPR_VAR && !use->has_derivative ? passed_value(site, load->var) : NULL;
    return passed ? passed : load;
}

/* A scalar's derivative goes by address, so that a routine treats it as it does an array's. */
static Var *emit_derivative_cell(const Site *site, const char *name, const Type *type)
{
    Var *cell = NEW(Var, shadow_name(site->lineariser->shadows, name), type_unqualified(type), VAR_LOCAL,
                    .is_linear = true, .starts_zero = true);
    return emit_declare(site->at, cell)->var;
}

/* It is read before the call, which may overwrite it. */
static void take_scalar(const Site *site, int index)
{
    const char *name = site->ruled->rule->operands[index].name;
    OperandUse *use = &site->ruled->uses[index];
    Expr *value = use->address ? scalar_behind(site, use) : call_argument(site->call, index);
    Expr *tangent = use->has_derivative ? emit_tangent(site->lineariser, site->at, &value, NULL) : NULL;
    if (tangent) {
        Var *cell = emit_derivative_cell(site, name, value->type);
        emit_assign(site->at, expr_var(cell), tangent)->is_linear = true;
        use->shadow = expr_address(expr_var(cell));
    }
    bool is_safe = value->kind == EXPR_VAR && value->value && value->var != stmt_assigned(site->call);
    use->value = is_safe ? expr_copy(value) : emit_snapshot(site->at, name, value);
    if (!use->address)
        site->call->arguments->pdata[index] = expr_copy(use->value);
}

/* Opens a loop unless it would make one trip, and returns its counter. */
static Expr *open_loop(Builder *at, Expr *count)
{
    if (expr_is_number(count, 1))
        return expr_zero(&type_int);
    Stmt *loop = emit_for(at, "i", expr_zero(&type_offset), expr_convert(&type_offset, count));
    *at = inside(loop);
    return expr_var(loop->var);
}

static bool has_fixed_points(const Program *program)
{
    FOR_EACH (SourceFile, file, program->files)
        FOR_EACH (Hint, hint, file->hints)
            if (hint->kind == HINT_FIXED_POINT)
                return true;
    return false;
}

bool needs_footprint(const Lineariser *lineariser, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->has_shadow && cell->object->outlives)
            return true;
    return lineariser->signature->mode == MODE_REVERSE && any_has_shadow(cells) &&
           has_fixed_points(lineariser->activity->analysis->program);
}

Expr *emit_block_start(const Lineariser *lineariser, Builder *at, const OperandUse *use, const Type *number)
{
    Expr *start = expr_convert(type_pointer(number), expr_copy(use->shadow));
    start = expr_var(emit_linear_let(lineariser, at, "block", start));
    if (!all_have_shadows(pointer_targets(use->address)))
        *at = inside(emit_if(at, expr_copy(start)));
    return start;
}

void emit_element_use(const Lineariser *lineariser, Builder *at, Expr *start, Expr *index,
                      const CellSet *cells, bool is_set)
{
    Expr *element = expr_element(start, index);
    element->cells = cells;
    if (is_set)
        emit_assign(at, element, expr_copy(element))->is_linear = true;
    else
        emit_linear_let(lineariser, at, "read", element);
}

static void emit_footprint(const Site *site, int index)
{
    const OperandUse *use = &site->ruled->uses[index];
    Runs runs;
    if (!needs_footprint(site->lineariser, use->place->cells) || !type_is_floating(use->place->type) ||
        !operand_runs(site->ruled, index, &runs) ||
        (!use->is_wanted && site->lineariser->signature->mode == MODE_REVERSE))
        return;
    Builder at = *site->at;
    Expr *start = emit_block_start(site->lineariser, &at, use, type_innermost(use->shadow->type->element));
    Expr *run = expr_binary(OP_MUL, open_loop(&at, runs.count), runs.stride);
    Expr *offset = expr_binary(OP_ADD, run, open_loop(&at, runs.length));
    emit_element_use(site->lineariser, &at, start, offset, use->place->cells, use->is_wanted);
}

/* Even a passive call may have to save what it overwrites, and its integers say how much that is. */
static void take_arguments(const Site *site, bool is_active)
{
    const CallRule *rule = site->ruled->rule;
    for (int i = 0; i < rule->arguments; i++) {
        const RuleOperand *operand = &rule->operands[i];
        OperandUse *use = &site->ruled->uses[i];
        const Expr *argument = call_argument(site->call, i);
        use->address = type_is_pointer(argument->type) ? expr_copy(operand_pointer(operand, argument)) : NULL;
        if (operand->is_array && use->has_derivative)
            use->shadow = shadow_pointer(site->lineariser->shadows, use->address);
        else if (!operand->is_array && operand->is_read && (is_active || !type_is_floating(use->place->type)))
            take_scalar(site, i);
    }
    for (int i = 0; i < rule->arguments; i++)
        if (rule->operands[i].is_array && site->ruled->uses[i].shadow)
            emit_footprint(site, i);
}

/* Returns the variable for the result's derivative; NULL if that is zero. */
static Var *take_results(const Site *site)
{
    const CallRule *rule = site->ruled->rule;
    Var *cell = NULL;
    FOR_EACH_USE (use, site->ruled) {
        const RuleOperand *operand = &rule->operands[use_index];
        if (operand->is_array || operand->is_read)
            continue;
        if (use->is_needed_on_exit)
            use->value = emit_snapshot(site->at, operand->name,
                                       use->address ? load_of(use) : expr_var(site->call->target->var));
        if (use->is_wanted) {
            cell = emit_derivative_cell(site, operand->name, operand->type);
            use->shadow = expr_address(expr_var(cell));
        }
    }
    return cell;
}

static Var *emit_active_call(const Site *site, bool is_reverse)
{
    RuledCall *ruled = site->ruled;
    /* In reverse mode, the planner keeps them, after whatever it saves to put back. */
    if (!is_reverse)
        emit_kept_entries(site->at, ruled);
    if (ruled->rule->redirect)
        ruled->rule->redirect(site->call, ruled, is_reverse);
    list_add(site->at->block, site->call);
    Var *result = take_results(site);
    emit_derivative(site->at, ruled, is_reverse);
    /* An undo statement speaks of the values at the statement that follows it. */
    if (is_reverse)
        emit(site->at, STMT_BLOCK);
    return result;
}

void linearise_ruled_call(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    const Site site = {lineariser, at, call, call->facts->ruled, list_length(at->block)};
    bool is_reverse = lineariser->signature->mode == MODE_REVERSE;
    bool is_active = false;
    settle_uses(lineariser->activity, call);
    FOR_EACH_USE (use, site.ruled)
        is_active |= use->is_wanted;
    if (is_active || (is_reverse && call->facts->writes))
        take_arguments(&site, is_active);
    Var *result = is_active ? emit_active_call(&site, is_reverse) : NULL;
    if (!is_active)
        list_add(at->block, call);
    if (call->target && call->target->value && call->target->value->has_shadow)
        emit_shadow_store(lineariser, at, call->target, result ? expr_var(result) : NULL);
}
