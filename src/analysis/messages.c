#include "analysis/messages.h"

static bool matches(const char *pattern, const char *stem)
{
    return stem && g_regex_match_simple(pattern, stem, G_REGEX_RAW, 0);
}

#define UNSEEN_MEMORY "^start(all)?$|^r?(put|get)$|accumulate|^fetch_and_op$|^compare_and_swap$"
#define POINT_TO_POINT                                                                                       \
    "send|recv|^i?m?probe$|^(un)?pack(_external)?$|^request_get_status$|^(wait|test)(all|any|some)?$"

bool is_inert_mpi_routine(const Function *callee)
{
    const char *stem = mpi_routine_stem(callee);
    return matches(
               "^(get_|type_|comm_|intercomm_|group_|cart|graph|dist_graph_|dims_|topo_|info_|err|op_|aint_|"
               "wti|i?barrier$|abort$|init|finalize|query_thread$|address$|sizeof$|f_sync_reg$|cancel$|"
               "test_cancelled$|request_free$|pack_size$|buffer_(at|de)tach$|pcontrol$)",
               stem) &&
           !matches(UNSEEN_MEMORY, stem);
}

bool reaches_unseen_memory(const Function *callee)
{
    return matches(UNSEEN_MEMORY, mpi_routine_stem(callee));
}

int buffer_position(const MessageRoutine *routine, bool is_received)
{
    for (const MessageArgument *argument = routine->arguments; argument->kind != ARGUMENT_END; argument++)
        if (argument->kind == ARGUMENT_BUFFER ||
            argument->kind == (is_received ? ARGUMENT_RECEIVED : ARGUMENT_SENT))
            return (int)(argument - routine->arguments);
    return -1;
}

int message_how(const Stmt *call)
{
    const Expr *how = call_argument(call, stmt_callee(call)->rule->arguments);
    return how && how->kind == EXPR_INTEGER ? (int)how->integer : 0;
}

static bool is_from_fortran(const Stmt *call)
{
    return g_str_has_prefix(stmt_callee(call)->name, "adjoin_mpi_fortran_");
}

bool may_be_in_place(const Stmt *call)
{
    Action action = stmt_callee(call)->rule->message->action;
    if (action <= ACTION_BCAST || action == ACTION_GATHER || action == ACTION_SCATTER)
        return false;
    return is_from_fortran(call) ? message_how(call) & HOW_IN_PLACE
                                 : expr_uncast(call_argument(call, 0))->kind != EXPR_ADDRESS;
}

/* ---- Effects ---- */

/* What the buffer at this position is sent or received as. */
static const Expr *companion(const Stmt *call, int position, ArgumentKind kind)
{
    const MessageArgument *arguments = stmt_callee(call)->rule->message->arguments;
    while (arguments[position].kind != kind && arguments[position].kind != ARGUMENT_END)
        position++;
    return call_argument(call, position);
}

static bool has_predefined_type(const Stmt *call, int position)
{
    const Expr *type = expr_uncast(companion(call, position, ARGUMENT_TYPE));
    const Var *named = type->kind == EXPR_ADDRESS ? place_variable(type->operands[0]) : NULL;
    return type->kind == EXPR_INTEGER || (named && named->is_library) || message_how(call) & HOW_PREDEFINED;
}

static bool has_one_item(const Stmt *call, int position)
{
    const MessageRoutine *routine = stmt_callee(call)->rule->message;
    bool is_received = routine->arguments[position].kind == ARGUMENT_RECEIVED;
    bool has_blocks =
        routine->action == ACTION_ALLTOALL ||
        (routine->action >= ACTION_GATHER && is_received != (routine->action == ACTION_SCATTER));
    return !has_blocks && expr_is_number(companion(call, position, ARGUMENT_INT), 1);
}

/* A message that starts at one member may take in the next. It would not take in an address, so a record that
 * holds one is spared where there is doubt. */
static bool may_run_on(const Stmt *call, int buffer, const Cell *position)
{
    const Field *field = position->field;
    if (!field || position->is_merged || expr_uncast(call_argument(call, buffer))->type->rank)
        return false;
    bool is_plain = !type_contains(type_record(field->owner), type_is_pointer);
    return (is_plain && !has_predefined_type(call, buffer)) ||
           (field->type->kind != TYPE_ARRAY && !has_one_item(call, buffer) &&
            (is_plain || type_is_floating(field->type)));
}

static void widen_buffer(Solver *solver, const Stmt *call, int buffer, const CellSet *positions)
{
    bool is_single = expr_uncast(call_argument(call, buffer))->type->is_single ||
                     (has_one_item(call, buffer) && has_predefined_type(call, buffer));
    FOR_EACH_CELL (target, positions) {
        Cell *position = position_current(target);
        position->object->is_subscripted |= !position->field && !is_single;
        /* A datatype counts in bytes, so a shadow must keep every member. */
        bool is_record = position->type && position->type->kind == TYPE_RECORD;
        if (is_record ? type_contains(position->type, type_is_floating) : may_run_on(call, buffer, position))
            position_merge_object(solver->memory, position);
    }
}

static void add_cells(Cell *cell, bool takes_pointers, List *cells)
{
    if (cell->holds != HOLDS_CELLS && (takes_pointers || cell->holds != HOLDS_POINTER))
        list_add(cells, cell);
    FOR_EACH (Cell, child, cell->children)
        if (cell_is_current(child))
            add_cells(child, takes_pointers, cells);
}

static const CellSet *argument_cells(Solver *solver, const Stmt *call, int index, bool is_buffer)
{
    Expr *pointer = call_argument(call, index);
    /* MPI_IN_PLACE and its kin are small integers. */
    if (expr_is_op(expr_uncast(pointer), OP_CONVERT) &&
        expr_uncast(pointer)->operands[0]->kind == EXPR_INTEGER)
        return NULL;
    const CellSet *positions = solver_evaluate(solver, pointer);
    const Type *element = expr_uncast(pointer)->type->element;
    if (is_buffer)
        widen_buffer(solver, call, index, positions);
    List *cells = list_new();
    FOR_EACH_CELL (target, positions) {
        Cell *position = position_current(target);
        if (position->type || element->kind != TYPE_VOID)
            solver_cells(solver, cells_of(position), position->type ? position->type : element);
        add_cells(position_current(position), !is_buffer, cells);
    }
    return cells_from_list(cells);
}

void solve_message(Solver *solver, Stmt *call)
{
    StmtFacts *facts = call->facts;
    const CallRule *rule = stmt_callee(call)->rule;
    if (!facts->ruled) {
        facts->ruled = SCRATCH(RuledCall, rule, SCRATCH_ARRAY(OperandUse, rule->count));
        facts->callees = list_of(stmt_callee(call));
    }
    facts->reads = facts->writes = NULL;
    FOR_EACH_USE (use, facts->ruled) {
        const RuleOperand *operand = &rule->operands[use_index];
        ArgumentKind kind = rule->message->arguments[use_index].kind;
        if (!operand->is_array)
            continue;
        use->place = use->place ? use->place : expr_var(var_new(operand->name, &type_char));
        use->place->cells = argument_cells(solver, call, use_index, is_buffer_kind(kind));
        bool is_read = operand->is_read || (kind == ARGUMENT_RECEIVED && may_be_in_place(call));
        facts->reads = cells_union(facts->reads, is_read ? use->place->cells : NULL);
        facts->writes = cells_union(facts->writes, operand->is_written ? use->place->cells : NULL);
    }
    solver_store(solver, facts->writes, NULL);
    if (call->target)
        solver_assign(solver, call->target, NULL);
}

/* ---- Wires ---- */

static const Type *number_in(const Cell *cell)
{
    const Type *declared = cell->parent->type;
    if (declared && type_is_floating(declared) && list_length(cell->parent->children) == 1)
        return type_unqualified(declared);
    return cell->holds == HOLDS_FLOAT    ? &type_float
           : cell->holds == HOLDS_DOUBLE ? &type_double
                                         : &type_long_double;
}

List *floating_places(const CellSet *cells)
{
    List *places = list_new();
    FOR_EACH_CELL (cell, cells) {
        Expr *own = NULL;
        FOR_EACH (Expr, place, cell_is_floating(cell) ? places : NULL)
            own = type_same(place->type, number_in(cell)) ? place : own;
        if (!own && cell_is_floating(cell))
            list_add(places, own = expr_var(var_new("buffer", number_in(cell))));
        if (own)
            own->cells = cells_union(own->cells, cells_of(cell));
    }
    return places;
}

static Value *wire_named(Analysis *analysis, Map *named, const char *name)
{
    Value *wire = name ? map_get(named, name) : NULL;
    if (!wire)
        list_add(analysis->wires, wire = SCRATCH(Value, VALUE_ENTRY, var_new("wire", &type_double)));
    if (name)
        map_put(named, name, wire);
    return wire;
}

/* Whether the ranks that make this call may skip one that stands outside every branch. */
static bool is_in_exit(const Stmt *call)
{
    const Stmt *inner = NULL;
    for (const Stmt *guard = call->facts->guard; guard && guard != inner;
         guard = (inner = guard)->facts->guard)
        if (guard->kind == STMT_IF && stmt_is_cut_short(guard))
            return true;
    return false;
}

/* NULL if a call has its wire to itself. */
static const char *wire_name(const Stmt *call, const char *stem, Map *exits)
{
    if (matches(POINT_TO_POINT, stem))
        return "send";
    if (!stmt_message(call))
        return g_str_has_prefix(stem, "file_") ? "file" : stem;
    return call->facts->guard || map_has(exits, stem) ? stem : NULL;
}

static void add_moves(const Stmt *call)
{
    StmtFacts *facts = call->facts;
    Expr *wire = expr_var(facts->wire->var);
    wire->value = facts->wire;
    facts->moves = list_of(SCRATCH(Move, wire, wire));
    for (int is_received = 0; is_received < 2; is_received++) {
        int position = buffer_position(stmt_message(call), is_received);
        const List *places = position < 0 ? NULL : floating_places(facts->ruled->uses[position].place->cells);
        FOR_EACH (Expr, place, places) {
            if (is_received)
                list_add(facts->moves, SCRATCH(Move, place, wire));
            if (!is_received || may_be_in_place(call))
                list_add(facts->moves, SCRATCH(Move, wire, place));
        }
    }
}

void connect_messages(Analysis *analysis)
{
    Map *named = map_new_by_text(), *exits = map_new_by_text();
    analysis->wires = list_new();
    analysis->messages = list_new();
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, call, facts_of(analysis, function)->statements) {
            const char *stem = mpi_routine_stem(stmt_callee(call));
            if (!stmt_message(call) && (!stem || is_inert_mpi_routine(stmt_callee(call))))
                continue;
            list_add(analysis->messages, call);
            if (is_in_exit(call))
                map_add(exits, stem);
        }
    FOR_EACH (Stmt, call, analysis->messages) {
        call->facts->wire =
            wire_named(analysis, named, wire_name(call, mpi_routine_stem(stmt_callee(call)), exits));
        if (stmt_message(call))
            add_moves(call);
    }
}

bool has_followed_messages(const Analysis *analysis)
{
    FOR_EACH (Value, wire, analysis->wires)
        if (wire->has_shadow)
            return true;
    return false;
}

void settle_wires(const Activity *activity)
{
    const Analysis *analysis = activity->analysis;
    FOR_EACH (Value, wire, analysis->wires)
        wire->has_shadow =
            spread_reaches(activity->varied, wire->node) && spread_reaches(activity->useful, wire->node);
    /* What is passive must still clear the shadow that it arrives over. */
    FOR_EACH (Stmt, call, analysis->messages)
        FOR_EACH (Move, move, call->facts->is_frozen ? NULL : call->facts->moves)
            call->facts->wire->has_shadow |=
                !move->target->value && is_active_store(activity, move->target->cells, call->facts, false);
    /* Derivatives may need a communicator after the program has freed it. */
    FOR_EACH (Stmt, call, analysis->messages)
        if (stmt_message(call) && stmt_message(call)->action == ACTION_FREE)
            call->facts->wire->has_shadow = has_followed_messages(analysis);
}
