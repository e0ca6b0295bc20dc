#include "analysis/messages.h"

/* Programs name their own routines MPI_something too, so these go by the standard's whole names. */
#define UNSEEN_MEMORY "start(all)?|r?(put|get|(get_)?accumulate)|fetch_and_op|compare_and_swap"
#define POINT_TO_POINT                                                                                       \
    "i?[bsrp]?send(recv)?(_replace|_init)?|i?[mp]?recv(_init)?|i?m?probe|(un)?pack(_external)?|"             \
    "request_get_status|(wait|test)(all|any|some)?"
#define COLLECTIVE                                                                                           \
    "i?(neighbor_)?(bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce(_scatter(_block)?|_local)?|"   \
    "(ex)?scan)(_init)?"
#define FILE_TRANSFER "file_i?(read|write)(_at|_shared|_ordered)?(_all)?(_begin|_end)?"
#define INERT                                                                                                \
    "init(_thread|ialized)?|finalized?|abort|query_thread|wtime|wtick|pcontrol|i?barrier|cancel|"            \
    "test_cancelled|request_free|pack_size|buffer_(at|de)tach|sizeof|f_sync_reg|address|aint_(add|diff)|"    \
    "get_(count|elements(_x)?|address|processor_name|(library_)?version)|error_(string|class)|"              \
    "op_(create|free)|info_(create|set|free)|dims_create|topo_test|intercomm_(create|merge)|"                \
    "comm_(rank|size|i?dup|split(_type)?|create(_group)?|free|compare|group|test_inter|remote_size|"         \
    "[gs]et_(attr|name|errhandler))|group_(rank|size|(range_)?(in|ex)cl|union|free|translate_ranks)|"        \
    "cart_(create|coords|rank|shift|sub|get)|cartdim_get|(dist_)?graph_(create(_adjacent)?|neighbors(_"      \
    "count)?)|"                                                                                              \
    "type_(commit|free|dup|size(_x)?|(get_(true_)?)?extent|match_size|contiguous|"                           \
    "create_(resized|subarray|darray|f90_(real|complex|integer))|(create_)?(h?vector|h?indexed(_block)?|"    \
    "struct))|"                                                                                              \
    "(comm|type|op|group|request|status)_(c2f|f2c)"

/* `stem` may be NULL. It may end in _c, for large counts. */
static bool matches(const char *pattern, const char *stem)
{
    Map *known = stem ? map_cache(pattern) : NULL;
    if (known && !map_has(known, pattern))
        map_put(known, pattern,
                arena_adopt(g_regex_new(arena_format("^(%s)(_c)?$", pattern), G_REGEX_RAW, 0, NULL),
                            (GDestroyNotify)g_regex_unref));
    return known && g_regex_match(map_get(known, pattern), stem, 0, NULL);
}

bool is_inert_mpi_routine(const Function *callee)
{
    return matches(INERT, mpi_routine_stem(callee));
}

static bool moves_data(const Function *callee)
{
    return matches(UNSEEN_MEMORY "|" POINT_TO_POINT "|" COLLECTIVE "|" FILE_TRANSFER,
                   mpi_routine_stem(callee));
}

bool is_mpi_routine(const Function *callee)
{
    return is_inert_mpi_routine(callee) || moves_data(callee);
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

/* Whether some ranks may skip a statement; and whether those that run it may then skip what all others run.
 */
typedef enum { PATH_COMMON = 1, PATH_BRANCH, PATH_EXIT } Path;

/* Maps each call, and each function, to the least common path that leads to it. */
static void trace_paths(const Analysis *analysis, const Block *block, Path path, Map *paths)
{
    FOR_EACH (Stmt, stmt, block) {
        Path inner = stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK ? path
                     : stmt_is_cut_short(stmt)                         ? PATH_EXIT
                                                                       : MAX(path, PATH_BRANCH);
        trace_paths(analysis, stmt->body, inner, paths);
        trace_paths(analysis, stmt->other, inner, paths);
        if (stmt_message(stmt))
            map_put(paths, stmt, GINT_TO_POINTER(path));
        inner = list_length(stmt->facts->callees) > 1 ? MAX(path, PATH_BRANCH) : path;
        FOR_EACH (Function, callee, stmt->facts->callees)
            if (facts_of(analysis, callee) && map_count(paths, callee, 0) < (int)inner) {
                map_put(paths, callee, GINT_TO_POINTER(inner));
                trace_paths(analysis, callee->body, inner, paths);
            }
    }
}

/* NULL if a call has its wire to itself. */
static const char *wire_name(const Stmt *call, Map *paths, Map *exits)
{
    const char *stem = mpi_routine_stem(stmt_callee(call));
    if (matches(POINT_TO_POINT, stem))
        return "send";
    if (!stmt_message(call))
        return matches(FILE_TRANSFER, stem) ? "file" : stem;
    return map_count(paths, call, 0) != PATH_COMMON || map_has(exits, stem) ? stem : NULL;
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
    Map *named = map_new_by_text(), *exits = map_new_by_text(), *paths = map_new();
    analysis->wires = list_new();
    analysis->messages = list_new();
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, call, facts_of(analysis, function)->statements)
            if (stmt_message(call) || moves_data(stmt_callee(call)))
                list_add(analysis->messages, call);
    trace_paths(analysis, list_length(analysis->messages) ? analysis->head->body : NULL, PATH_COMMON, paths);
    FOR_EACH (Stmt, call, analysis->messages)
        if (map_count(paths, call, 0) == PATH_EXIT)
            map_add(exits, mpi_routine_stem(stmt_callee(call)));
    FOR_EACH (Stmt, call, analysis->messages) {
        call->facts->wire = wire_named(analysis, named, wire_name(call, paths, exits));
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
