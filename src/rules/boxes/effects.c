/* What the analyses see of a black box: the memory that it reads and writes, and how derivatives flow. */
#include "rules/boxes/sites.h"

static BoxCall *box_call_new(const Stmt *call)
{
    const Site *site = site_of(stmt_callee(call));
    int count = site->rule.count;
    BoxCall *made = SCRATCH(BoxCall, {&site->rule, SCRATCH_ARRAY(OperandUse, count)}, site, call,
                            SCRATCH_ARRAY(Found, count));
    FOR_EACH (Operand, operand, site->operands) {
        Expr *argument = call_argument(call, operand_index);
        bool is_in_memory = operand->held && !operand->constant && type_is_pointer(argument->type);
        Expr *place = is_in_memory ? expr_var(var_new(operand->name, operand->held)) : argument;
        made->ruled.uses[operand_index].place = place;
        if (operand->has_reals && !operand->constant)
            made->found[operand_index].reals =
                type_is_floating(place->type) ? place : expr_var(var_new(operand->name, &type_double));
    }
    return made;
}

static void add_flows(const BoxCall *call, List *moves)
{
    const List *operands = call->site->operands;
    FOR_EACH (Operand, output, operands) {
        Expr *target = call->found[output_index].reals;
        if (!target || !output->is_written || (output->slot && output->slot->is_unchanged))
            continue;
        list_add(moves, SCRATCH(Move, target, expr_zero(target->type)));
        FOR_EACH (Operand, input, operands)
            if (depends_on(output, input))
                list_add(moves, SCRATCH(Move, target, call->found[input_index].reals));
    }
}

static const CellSet *cells_that(const CellSet *cells, bool (*test)(const Cell *))
{
    List *chosen = list_new();
    FOR_EACH_CELL (cell, cells)
        if (test(cell))
            list_add(chosen, cell);
    return cells_from_list(chosen);
}

static bool is_pointer(const Cell *cell)
{
    return cell->holds == HOLDS_POINTER;
}

/* A box is taken to leave alone the pointers that lead somewhere. It may well set the others. */
static bool may_be_set(const Cell *cell)
{
    return !is_pointer(cell) || !cell->targets || cell->targets->cells[0]->object->kind == OBJECT_FOREIGN;
}

static bool is_setting(const Cell *cell)
{
    const Object *object = cell->object;
    return object->kind == OBJECT_VARIABLE && type_is_scalar(object->var->type) && !is_pointer(cell);
}

/* A routine that is called only for its effects may well change a flag or a frequency that nobody has listed.
 * The backward sweep and replays would then take another path than the forward sweep did. */
static const CellSet *settings_among(const CellSet *globals)
{
    static const char key;
    Map *known = map_scratch_cache(&key);
    if (globals && !map_has(known, globals))
        map_put(known, globals, cells_that(globals, is_setting));
    return globals ? map_get(known, globals) : NULL;
}

static const CellSet *reached_cells(Solver *solver, Stmt *call, const Operand *operand, Expr *argument)
{
    const CellSet *positions = solver_evaluate(solver, argument);
    if (!operand->held || operand->held->kind == TYPE_VOID)
        return solver_reach(solver, call, positions);
    /* A pointer to a structure is taken to lead to one, unless the program shows otherwise. */
    bool is_array = !operand->is_lone && (operand->extents || operand->held->kind != TYPE_RECORD);
    const CellSet *cells = operand_cells(solver, is_array, argument, operand->held);
    if (!operand->is_deep)
        return cells;
    return cells_union(cells, solver_reach(solver, call, solver_load(solver, cells_that(cells, is_pointer))));
}

void solve_box_call(Solver *solver, Stmt *call)
{
    StmtFacts *facts = call->facts;
    if (!facts->ruled) {
        facts->ruled = &box_call_new(call)->ruled;
        facts->callees = list_of(stmt_callee(call));
        facts->moves = list_new();
    }
    const BoxCall *box = (const BoxCall *)facts->ruled;
    add_flows(box, facts->moves);
    /* Descriptions seldom list the globals that are only read, and their values must still be computed. */
    facts->reads = solver_linkable_cells(solver);
    facts->writes = NULL;
    facts->clobbers = has_real_output(box->site) ? NULL : settings_among(facts->reads);
    FOR_EACH (Operand, operand, box->site->operands) {
        Expr *argument = call_argument(call, operand_index);
        if (!type_is_pointer(argument->type) ||
            (operand->constant && expr_uncast(argument)->kind != EXPR_FUNCTION))
            continue;
        const CellSet *cells = reached_cells(solver, call, operand, argument);
        if (!operand->held)
            continue;
        box->ruled.uses[operand_index].place->cells = cells;
        Expr *reals = box->found[operand_index].reals;
        if (reals && !type_is_floating(operand->held))
            reals->cells = cells_that(cells, cell_is_floating);
        facts->reads = cells_union(facts->reads, operand->is_read || operand->is_deep ? cells : NULL);
        facts->writes =
            cells_union(facts->writes, operand->is_written ? cells_that(cells, may_be_set) : NULL);
        bool is_unmeasured = !operand->is_lone && !operand->extents;
        FOR_EACH_CELL (cell, cells) {
            cell->is_boxed |= operand->is_written;
            cell->is_apart |= is_unmeasured && has_real_output(box->site);
        }
    }
    const CellSet *pointers = cells_that(facts->writes, is_pointer);
    if (pointers)
        solver_store(solver, pointers, cells_of(solver_object(solver, call, OBJECT_FOREIGN, NULL)->whole));
    solver_store(solver, facts->writes, NULL);
    if (call->target)
        solver_assign(solver, call->target, NULL);
}

static const Operand *operand_at(const BoxCall *call, int index)
{
    return list_at(call->site->operands, index);
}

bool is_varied_input(const Activity *activity, const BoxCall *call, int index)
{
    const Expr *reals = call->found[index].reals;
    return reals && operand_at(call, index)->is_read && is_active_expr(activity, reals, call->call->facts);
}

bool is_active_output(const Activity *activity, const BoxCall *call, int index)
{
    const Operand *output = operand_at(call, index);
    const Expr *reals = call->found[index].reals;
    if (!reals || !call->call->facts->is_active || (output->slot && output->slot->is_unchanged))
        return false;
    FOR_EACH (Operand, input, call->site->operands)
        if (depends_on(output, input) && is_varied_input(activity, call, input_index))
            return is_active_store(activity, reals->cells, call->call->facts, true);
    return false;
}

bool is_crossed_operand(const Activity *activity, const BoxCall *call, int index)
{
    if (is_active_output(activity, call, index))
        return true;
    FOR_EACH (Operand, output, is_varied_input(activity, call, index) ? call->site->operands : NULL)
        if (depends_on(output, operand_at(call, index)) && is_active_output(activity, call, output_index))
            return true;
    return false;
}

void fix_box_arguments(const Activity *activity, Mode mode)
{
    const Analysis *analysis = activity->analysis;
    FOR_EACH (Function, function, list_length(all_boxes()) ? analysis->active : NULL)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            if (!calls_box(stmt))
                continue;
            const BoxCall *call = (const BoxCall *)stmt->facts->ruled;
            FOR_EACH (Operand, operand, call->site->operands)
                if (is_crossed_operand(activity, call, operand_index))
                    map_add(call->site->box->needed[mode], operand->key);
        }
}

bool is_shared_with_box(const Var *global, Mode mode)
{
    const List *boxes = all_boxes();
    FOR_EACH (Box, box, boxes)
        if (map_has(box->needed[mode], global))
            return true;
    return false;
}
