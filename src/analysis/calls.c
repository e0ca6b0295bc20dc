/* The points-to solver's knowledge of calls: instances for routines with source, effects for the rest. */
#include "analysis/pointers.h"

#include "analysis/adopted.h"
#include "analysis/keep.h"
#include "analysis/messages.h"
#include "analysis/netcdf.h"
#include "base/words.h"

#include <string.h>

/* In statements. */
enum { SMALL_TREE = 30000, SHARE_OF_LARGE_TREE = 10 };

static bool is_real_or_address(const Type *type)
{
    bool is_text =
        type_is_pointer(type) &&
        (type->element->is_verbatim || (type_is_const(type->element) && type_bytes(type->element) == 1));
    return type_is_floating(type) || (type_is_data_pointer(type) && !is_text);
}

static void note_real(Expr **slot, void *found)
{
    *(bool *)found |= type_contains((*slot)->type, type_is_floating);
}

/* Copies of a routine that is given only integers and text, and works on no reals, would all be alike. Error
 * handlers are of this kind, and are called from everywhere. */
static bool is_worth_copying(const Solver *solver, const Function *origin)
{
    if (map_has(solver->worth_copying, origin))
        return map_get(solver->worth_copying, origin);
    map_put(solver->worth_copying, origin, origin);
    bool is_worth = origin->is_variadic || type_contains(origin->result, is_real_or_address);
    FOR_EACH (Var, parameter, origin->parameters)
        is_worth |= type_contains(parameter->type, is_real_or_address);
    if (!is_worth)
        block_walk(origin->body, note_real, &is_worth);
    FOR_EACH_STMT (stmt, is_worth ? NULL : origin->body)
        is_worth |= opens_netcdf_file(stmt_callee(stmt)) ||
                    (stmt_call_kind(stmt) == CALL_DEFINED && stmt_callee(stmt) &&
                     is_worth_copying(solver, stmt_callee(stmt)));
    map_put(solver->worth_copying, origin, is_worth ? origin : NULL);
    return is_worth;
}

/* A small tree may grow to where it takes about a second; a large one, by a part of its size. */
long instance_budget(const Function *head)
{
    g_autoptr(Map) seen = map_on_heap();
    g_autoptr(List) tree = list_on_heap();
    list_add(tree, function_origin(head));
    long size = 0;
    FOR_EACH (Function, function, tree)
        FOR_EACH_STMT (stmt, function->body) {
            size++;
            if (stmt_callee(stmt) && stmt_callee(stmt)->body && map_add(seen, stmt_callee(stmt)))
                list_add(tree, stmt_callee(stmt));
        }
    return MAX(SMALL_TREE - size, size / SHARE_OF_LARGE_TREE);
}

/* It outlasts the analysis. */
static Function *new_instance(const Function *origin)
{
    Pool *outer = scratch_open();
    Function *instance = function_copy(origin);
    function_keep(instance);
    scratch_close(outer);
    return instance;
}

/* The instance of `origin` that a call is beneath, if it is as frozen as the call; else NULL. */
static Function *instance_above(const Analysis *analysis, const Function *origin, const StmtFacts *call)
{
    for (Function *above = call->function; above != analysis->head; above = facts_of(analysis, above)->caller)
        if (above->origin == origin && type_same(function_type(above), function_type(origin)) &&
            facts_of(analysis, above)->is_frozen == call->is_frozen)
            return above;
    return NULL;
}

static Function *instantiate(Solver *solver, Function *origin, const StmtFacts *call)
{
    Function *above = instance_above(solver->analysis, origin, call);
    if (above)
        return above;
    if (solver->budget > 0 && is_worth_copying(solver, origin))
        return new_instance(origin);
    /* Frozen calls share another than the rest do. */
    const void *key = call->is_frozen ? (const void *)origin->body : origin;
    if (!map_has(solver->shared, key))
        map_put(solver->shared, key, new_instance(origin));
    return map_get(solver->shared, key);
}

/* A user's tangent may call the routine that it is the tangent of. */
static Function *stand_in_for(const Solver *solver, const Stmt *call, Function *callee)
{
    bool is_replaced = callee->stand_in && !callee->origin && !call->facts->is_frozen &&
                       !instance_above(solver->analysis, callee->stand_in, call->facts);
    return is_replaced ? callee->stand_in : callee;
}

static void freeze(FunctionFacts *facts)
{
    facts->is_frozen = true;
    FOR_EACH (Stmt, stmt, facts->statements)
        stmt->facts->is_frozen = true;
}

/* The function that stands for `callee` in this list of a call's. */
static Function *resolve(Solver *solver, const Stmt *call, List **list, Function *callee)
{
    FOR_EACH (Function, known, *list)
        if (function_origin(known) == function_origin(callee))
            return known;
    if (call_kind(callee) == CALL_DEFINED) {
        callee = callee->origin ? callee : instantiate(solver, callee, call->facts);
        solver_add_instance(solver, callee, call->facts->function);
        facts_of(solver->analysis, callee)->call_sites++;
        if (call->facts->is_frozen)
            freeze(facts_of(solver->analysis, callee));
    }
    *list = *list ? *list : list_new();
    list_add(*list, callee);
    return callee;
}

/* The place of this type among the further arguments that a list or an address leads to. */
static Expr *further_argument(Expr *rest, const Type *type)
{
    return expr_dereference(expr_op(OP_CONVERT, type_pointer(type), rest, NULL, NULL));
}

static Expr *rest_address(const FunctionFacts *facts)
{
    return expr_address(expr_var(facts->rest));
}

static void bind(Solver *solver, Stmt *call, const Function *instance)
{
    const FunctionFacts *callee = facts_of(solver->analysis, instance);
    FOR_EACH (Expr, actual, call->arguments) {
        Expr *formal = list_at(callee->entries, actual_index);
        if (formal || callee->rest)
            solver_move(solver, call->facts,
                        formal ? formal : further_argument(rest_address(callee), actual->type), actual);
    }
    if (call->target && callee->result)
        solver_move(solver, call->facts, call->target, callee->result);
}

/* What some pointers lead to, at any distance. */
typedef struct {
    Map *seen;
    List *cells, *positions, *functions;
    bool keeps_extents; /* it goes no further than the code around it does */
} Reach;

static Reach reach_new(void)
{
    return (Reach){map_new(), list_new(), list_new(), list_new()};
}

static void reach_from(Solver *solver, Reach *reach, const CellSet *positions);

static void reach_below(Solver *solver, Reach *reach, Cell *cell)
{
    if (!map_add(reach->seen, cell))
        return;
    list_add(cell->holds == HOLDS_CELLS ? reach->positions : reach->cells, cell);
    FOR_EACH (Cell, child, cell->children)
        if (cell_is_current(child))
            reach_below(solver, reach, child);
    reach_from(solver, reach, solver_load(solver, cells_of(cell)));
}

static void reach_from(Solver *solver, Reach *reach, const CellSet *positions)
{
    FOR_EACH_CELL (target, positions) {
        Cell *position = position_current(target);
        if (position->object->kind == OBJECT_FUNCTION) {
            list_add_once(reach->functions, position->object->function);
        } else if (!map_has(reach->seen, position)) {
            /* Cells are made on first use, and this may be their only use. */
            const CellSet *made =
                position->type ? solver_cells(solver, cells_of(position), position->type) : NULL;
            if (!made)
                position_cell(solver->memory, position, &type_char);
            position->object->is_subscripted |= !reach->keeps_extents;
            position->object->has_inner_pointers = true;
            reach_below(solver, reach, position_current(position));
        }
    }
}

static bool is_text(const Type *type)
{
    return type_is_pointer(type) && type_same(type->element, &type_char);
}

/* The C library takes a string for characters, whatever else shares its memory. */
static void reach_text(Solver *solver, Reach *reach, const CellSet *positions)
{
    FOR_EACH_CELL (cell, solver_cells(solver, positions, &type_char)) {
        cell->object->is_subscripted |= !cell->parent->field;
        list_add(reach->cells, cell);
        list_add(reach->positions, cell->parent);
    }
}

static void collect_read(Expr **slot, void *cells)
{
    if (!(*slot)->value)
        FOR_EACH_CELL (cell, (*slot)->cells)
            list_add(cells, cell);
}

/* A callback's effects count as those of the routine that calls it. */
static void add_callback_effects(Solver *solver, const Function *instance, Map *seen, List *reads,
                                 List *writes)
{
    FunctionFacts *facts = map_add(seen, instance) ? facts_of(solver->analysis, instance) : NULL;
    if (!facts)
        return;
    FOR_EACH (Stmt, stmt, facts->statements) {
        stmt_walk_reads(stmt, collect_read, reads);
        if (stmt->target) {
            collect_read(&stmt->target, reads);
            collect_read(&stmt->target, writes);
        }
        FOR_EACH_CELL (cell, stmt->facts->reads)
            list_add(reads, cell);
        FOR_EACH_CELL (cell, cells_union(stmt->facts->writes, stmt->facts->clobbers))
            list_add(writes, cell);
        FOR_EACH (Function, callee, stmt->facts->callees)
            add_callback_effects(solver, callee, seen, reads, writes);
    }
}

static void call_back(Solver *solver, Stmt *call, const Reach *reach, List *writes)
{
    const CellSet *positions = cells_from_list(reach->positions);
    const CellSet *passed = NULL;
    FOR_EACH (Expr, actual, call->arguments)
        passed = cells_union(passed, solver_evaluate(solver, actual));
    FOR_EACH (Function, function, reach->functions) {
        if (call_kind(function) != CALL_DEFINED)
            continue;
        const Function *instance = resolve(solver, call, &call->facts->callbacks, function);
        bool is_comparison = stmt_call_kind(call) != CALL_UNKNOWN;
        FOR_EACH (Expr, entry, facts_of(solver->analysis, instance)->entries)
            solver_assign(solver, entry, is_comparison ? passed : positions);
        add_callback_effects(solver, instance, map_new(), reach->cells, writes);
    }
}

static bool may_write_through(const Stmt *call, CallKind kind, int index)
{
    const Type *signature = call->value->type->element;
    const Type *formal = list_at(signature->parameters, index);
    if (kind == CALL_INSPECT || kind == CALL_SEARCH || kind == CALL_OPEN || (kind == CALL_PRINT && index > 0))
        return false;
    const Type *type = formal ? formal : call_argument(call, index)->type;
    return !type_is_pointer(type) || !type_is_const(type->element);
}

static bool may_read_through(const Stmt *call, CallKind kind, int index)
{
    const Var *formal = stmt_callee(call) ? list_at(stmt_callee(call)->parameters, index) : NULL;
    if (formal && formal->intent == INTENT_OUT && stmt_callee(call)->verbatim)
        return false;
    if (kind == CALL_SCAN)
        return index < list_length(call->value->type->element->parameters);
    return !(kind == CALL_SPLIT || (kind == CALL_READ && index == 0));
}

const CellSet *solver_reach(Solver *solver, Stmt *call, const CellSet *positions)
{
    Reach reach = reach_new();
    List *writes = list_new();
    reach_from(solver, &reach, positions);
    const CellSet *cells = cells_from_list(list_copy(reach.cells));
    call_back(solver, call, &reach, writes);
    call->facts->reads = cells_union(call->facts->reads, cells_from_list(reach.cells));
    call->facts->clobbers = cells_union(call->facts->clobbers, cells_from_list(writes));
    return cells;
}

static bool is_console(const Var *var)
{
    return var && var->label && is_one_of(var->label, "_ZSt4cout _ZSt4cerr _ZSt4clog");
}

const CellSet *solver_linkable_cells(Solver *solver)
{
    if (solver->linkable)
        return *solver->linkable;
    Reach linkable = reach_new();
    FOR_EACH (Object, object, solver->memory->objects) {
        const Var *var = object->kind == OBJECT_VARIABLE ? object->var : NULL;
        if (var && var->kind == VAR_GLOBAL && !var->is_private && !var->is_library && !is_console(var) &&
            !type_is_const(var->type))
            reach_from(solver, &linkable, cells_of(object->whole));
    }
    solver->linkable = SCRATCH(const CellSet *, cells_from_list(linkable.cells));
    return *solver->linkable;
}

/* The user's own routines may share state with each other, and with the program through its globals. A module
 * without source is taken for a library, which knows nothing of those. */
static void share_outside_state(Solver *solver, StmtFacts *facts, bool sees_globals, Reach *read,
                                List *writes)
{
    FOR_EACH (Cell, position, read->positions)
        position->object->is_exposed = true;
    facts->clobbers = sees_globals ? solver_linkable_cells(solver) : NULL;
    facts->reads = cells_union(facts->reads, facts->clobbers);
    list_add(read->cells, solver->analysis->outside);
    list_add(writes, solver->analysis->outside);
}

static bool can_redirect_stream(const Function *routine)
{
    return is_standard_routine(routine) && g_str_has_suffix(routine->qualified_name, "::rdbuf");
}

static bool writes_to_console(const Solver *solver, const Stmt *call)
{
    bool is_found = false;
    const Expr *stream = call_argument(call, 0);
    FOR_EACH_CELL (target, stream && type_is_pointer(stream->type) ? pointer_targets(stream) : NULL)
        is_found |= target->object->kind == OBJECT_VARIABLE && is_console(target->object->var);
    FOR_EACH (Function, routine, is_found ? solver->analysis->program->functions : NULL)
        is_found &= !can_redirect_stream(routine);
    return is_found;
}

/* Text may travel between any of C++'s strings and streams by buffers that are out of sight. It does not come
 * back from the console, and reaches the user's own routines only by way of a file. */
static void share_text(Solver *solver, const Stmt *call, const Function *callee, Reach *read, List *writes)
{
    if (strstr(callee->qualified_name, "fstream") || strstr(callee->qualified_name, "filebuf"))
        share_outside_state(solver, call->facts, false, read, writes);
    FOR_EACH (Cell, position, read->positions)
        position->object->is_exposed = true;
    Cell *text = position_cell(solver->memory, solver_named_object(solver, "text")->whole, &type_int);
    list_add(read->cells, text);
    if (!writes_to_console(solver, call))
        list_add(writes, text);
}

/* Whether a call is unknown only because the caller could redirect a global that starts out at a constant
 * table of methods. Another table's methods are taken to link memory, and to call back, as the known ones do.
 */
static bool is_method_call(const Stmt *call)
{
    FOR_EACH_CELL (target, pointer_targets(call->value)) {
        const Object *object = target->object;
        const Var *root = object->kind == OBJECT_ENTRY ? object->var : NULL;
        bool is_in_table = root && root->initial && root->initial->kind == EXPR_ADDRESS &&
                           type_is_const(root->type->element);
        if (object->kind != OBJECT_FUNCTION && !is_in_table)
            return false;
    }
    return true;
}

static const CellSet *named_files(Solver *solver, const Stmt *call, int index);

static bool tends_exception(const Function *callee)
{
    if (callee && g_strcmp0(callee->label, "__cxa_free_exception") == 0)
        return true;
    const Var *self = callee && is_standard_routine(callee) ? list_at(callee->parameters, 0) : NULL;
    const Record *record = self && type_is_pointer(self->type) ? self->type->element->record : NULL;
    return record && g_strcmp0(record_root(record)->name, "exception") == 0;
}

/* Those of an exception are the members of a derived class. */
static void spare_reals(List *cells)
{
    for (int i = list_length(cells) - 1; i >= 0; i--)
        if (cell_is_floating(list_at(cells, i)))
            list_remove_at(cells, i);
}

static const CellSet *solve_opaque(Solver *solver, Stmt *call, const Function *callee, CallKind kind)
{
    StmtFacts *facts = call->facts;
    Reach read = reach_new();
    Reach written = reach_new();
    read.keeps_extents = written.keeps_extents = stmt_is_adopted(call);
    FOR_EACH (Expr, actual, call->arguments) {
        const CellSet *targets = solver_evaluate(solver, actual);
        void (*reach)(Solver *, Reach *, const CellSet *) =
            callee && callee->is_library && is_text(actual->type) ? reach_text : reach_from;
        if (may_read_through(call, kind, actual_index))
            reach(solver, &read, targets);
        if (may_write_through(call, kind, actual_index))
            reach(solver, &written, targets);
        /* A file descriptor says nothing of which file it is. */
        if (callee && callee->is_library &&
            g_strv_contains((const char *[]){"read", "write", "pread", "pwrite", NULL}, callee->name)) {
            reach_from(solver, &read, solver->files);
            reach_from(solver, &written, solver->files);
        }
    }
    if (callee && callee->is_library && g_str_equal(callee->name, "rename")) {
        reach_from(solver, &read, named_files(solver, call, 0));
        reach_from(solver, &written, named_files(solver, call, 1));
    }
    if (tends_exception(callee)) {
        spare_reals(read.cells);
        spare_reals(written.cells);
    }
    List *writes = list_new();
    FOR_EACH (Cell, cell, written.cells)
        if (cell->object->kind != OBJECT_VARIABLE || !type_is_const(cell->object->var->type))
            list_add(writes, cell);
    if (!callee && is_method_call(call)) {
        facts->reads = cells_union(facts->reads, cells_from_list(read.cells));
        facts->writes = cells_union(facts->writes, cells_from_list(writes));
        solver_store(solver, facts->writes, NULL);
        return NULL;
    }
    const CellSet *foreign = cells_of(solver_object(solver, call, OBJECT_FOREIGN, NULL)->whole);
    if (call->target && type_contains(call->target->type, type_is_data_pointer) && kind == CALL_UNKNOWN) {
        Reach returned = reach_new();
        reach_from(solver, &returned, foreign);
        list_add_all(writes, returned.cells);
    }
    FOR_EACH (Cell, cell, writes)
        if (cell->holds == HOLDS_POINTER && kind == CALL_UNKNOWN)
            solver_store(solver, cells_of(cell), foreign);
    call_back(solver, call, &read, writes);
    if (callee && is_standard_routine(callee) && !callee->is_noreturn)
        share_text(solver, call, callee, &read, writes);
    else if (kind == CALL_UNKNOWN && !(callee && (callee->is_library || callee->is_stateless ||
                                                  callee->is_noreturn || is_mpi_routine(callee))))
        share_outside_state(solver, facts, !callee || !callee->verbatim, &read, writes);
    facts->reads = cells_union(facts->reads, cells_from_list(read.cells));
    facts->writes = cells_union(facts->writes, cells_from_list(writes));
    solver_store(solver, facts->writes, NULL);
    if (kind == CALL_SEARCH) {
        const Type *base = expr_uncast(call_argument(call, 1))->type;
        const CellSet *searched = solver_evaluate(solver, call_argument(call, 1));
        if (!type_is_pointer(base) || base->element->kind != TYPE_RECORD)
            solver_count_in_bytes(solver, searched);
        return searched;
    }
    const CellSet *returned = foreign;
    FOR_EACH (Cell, position, read.positions)
        if (call->target && type_is_pointer(call->target->type) && position->type &&
            type_same(position->type, call->target->type->element))
            returned = cells_union(returned, cells_of(position));
    return returned;
}

const char *printed_start(const Stmt *call, const Expr *name)
{
    const Stmt *parent = call->facts->parent;
    const Block *block = !parent                        ? call->facts->function->body
                         : list_has(parent->body, call) ? parent->body
                                                        : parent->other;
    const Stmt *previous = NULL;
    for (int i = 0; list_at(block, i) != call; i++)
        previous = ((const Stmt *)list_at(block, i))->kind == STMT_DECLARE ? previous : list_at(block, i);
    if (!previous || stmt_call_kind(previous) != CALL_PRINT || !stmt_callee(previous)->is_variadic ||
        !expr_equal(expr_uncast(call_argument(previous, 0)), expr_uncast(name)))
        return NULL;
    const Expr *format = call_argument(previous, list_length(stmt_callee(previous)->parameters) - 1);
    const char *text =
        format && expr_uncast(format)->kind == EXPR_STRING ? expr_spelling(expr_uncast(format)) : NULL;
    return text ? arena_format("%.*s", (int)strcspn(text, "%\\"), text) : NULL;
}

bool may_be_same_name(const char *start, const char *other)
{
    return !start || !other || g_str_has_prefix(start, other) || g_str_has_prefix(other, start);
}

/* Files are told apart by their names: a literal by its text, the caller's by where it came from. A name that
 * the program builds may be that of any file whose name can start in the same way. */
static const CellSet *named_files(Solver *solver, const Stmt *call, int index)
{
    const CellSet *files = NULL;
    Expr *argument = call_argument(call, index);
    const CellSet *names = argument ? solver_evaluate(solver, argument) : NULL;
    FOR_EACH_CELL (name, names) {
        bool is_built = name->object->kind != OBJECT_FOREIGN && name->object->kind != OBJECT_ENTRY;
        const char *start = is_built ? printed_start(call, argument) : name->object->text;
        Object *file = solver_named_object(solver, arena_format("file %d %s", name->id, start ? start : ""));
        file->text = start;
        solver_point(solver, &solver->files, cells_of(file->whole));
        FOR_EACH_CELL (other, solver->files)
            if (other == file->whole || (is_built && may_be_same_name(start, other->object->text)))
                files = cells_union(files, cells_of(other));
    }
    return names ? files : cells_of(solver_object(solver, (void *)call, OBJECT_FOREIGN, &type_char)->whole);
}

static void solve_variadic(Solver *solver, const Stmt *call, CallKind kind)
{
    const FunctionFacts *function = facts_of(solver->analysis, call->facts->function);
    if (kind == CALL_VA_START && function->rest)
        solver_move(solver, call->facts, call_argument(call, 0), rest_address(function));
    else if (kind == CALL_VA_COPY)
        solver_move(solver, call->facts, call_argument(call, 0), call_argument(call, 1));
    else if (kind == CALL_VA_ARG && call->target)
        solver_move(solver, call->facts, call->target,
                    further_argument(call_argument(call, 0), call->target->type));
}

/* Returns what the result may point to. */
static const CellSet *solve_callee(Solver *solver, Stmt *call, const Function *callee)
{
    CallKind kind = stmt_callee(call) ? stmt_call_kind(call) : indirect_call_kind(callee);
    if (stmt_adopted(call))
        return solve_adopted(solver, call);
    if (call_allocates(kind))
        return solve_allocation(solver, call, kind);
    switch (kind) {
    case CALL_DEFINED:
        bind(solver, call, callee);
        return NULL;
    case CALL_OPERATION:
        if (callee && call->target && list_length(call->arguments) == op_info(callee->op)->operands)
            solver_move(solver, call->facts, call->target,
                        expr_op(callee->op, call->target->type, call_argument(call, 0),
                                call_argument(call, 1), call_argument(call, 2)));
        return NULL;
    case CALL_FREE:
    case CALL_FREE_THROUGH:
    case CALL_HAND_OVER:
        solve_release(solver, call, kind);
        return NULL;
    case CALL_SORT:
    case CALL_READ:
        solve_block_operation(solver, call, kind);
        return solve_opaque(solver, call, callee, kind);
    case CALL_COPY:
    case CALL_MOVE:
    case CALL_FILL:
        solve_block_operation(solver, call, kind);
        return solver_evaluate(solver, call_argument(call, 0));
    case CALL_OPEN:
        solve_opaque(solver, call, callee, kind);
        /* Without a name, freopen keeps its file. */
        return cells_union(named_files(solver, call, 0),
                           callee && g_str_equal(callee->name, "freopen") && call_argument(call, 2)
                               ? solver_evaluate(solver, call_argument(call, 2))
                               : NULL);
    case CALL_VA_START:
    case CALL_VA_ARG:
    case CALL_VA_COPY:
    case CALL_VA_END:
        solve_variadic(solver, call, kind);
        return NULL;
    default:
        return solve_opaque(solver, call, callee, kind);
    }
}

static bool are_convertible(const Type *a, const Type *b)
{
    if (a->kind == TYPE_RECORD || b->kind == TYPE_RECORD)
        return a->kind == b->kind;
    return !(type_is_pointer(a) && type_is_floating(b)) && !(type_is_floating(a) && type_is_pointer(b));
}

/* Pointers that pass through `void *` seem to lead to functions of every type. */
static bool can_be_called_by(const Function *function, const Stmt *call)
{
    FOR_EACH (Var, parameter, function->parameters) {
        const Expr *argument = call_argument(call, parameter_index);
        if (parameter_index >= list_length(call->arguments) ||
            (argument && !are_convertible(parameter->type, argument->type)))
            return false;
    }
    return !call->target || are_convertible(function->result, call->target->type);
}

/* A pointer from outside may be to any function that the caller could name. */
static void resolve_indirect(Solver *solver, Stmt *call)
{
    StmtFacts *facts = call->facts;
    const Type *signature = call->value->type->element;
    FOR_EACH_CELL (target, solver_evaluate(solver, call->value)) {
        Function *function = target->object->function;
        if (function && can_be_called_by(function, call))
            resolve(solver, call, &facts->callees, stand_in_for(solver, call, function));
        bool is_from_outside = target->object->kind == OBJECT_ENTRY || target->object->kind == OBJECT_FOREIGN;
        if (!is_from_outside || facts->may_call_unknown)
            continue;
        facts->may_call_unknown = true;
        FOR_EACH (Function, candidate, solver->analysis->program->functions)
            if (candidate->body && !candidate->is_private && !candidate->is_library &&
                candidate != solver->analysis->head->origin && type_same(function_type(candidate), signature))
                resolve(solver, call, &facts->callees, stand_in_for(solver, call, candidate));
    }
}

void solve_call(Solver *solver, Stmt *call)
{
    StmtFacts *facts = call->facts;
    FOR_EACH (Expr, actual, call->arguments)
        solver_evaluate(solver, actual);
    if (stmt_callee(call))
        call->value->function = stand_in_for(solver, call, stmt_callee(call));
    if (call_rule(call)) {
        (call_rule(call)->message ? solve_message : solve_ruled_call)(solver, call);
        return;
    }
    if (stmt_callee(call))
        call->value->function = resolve(solver, call, &facts->callees, stmt_callee(call));
    else
        resolve_indirect(solver, call);
    facts->reads = facts->writes = NULL;
    /* Whatever stands in for an allocator is taken to be one. */
    bool is_unknown = facts->may_call_unknown;
    FOR_EACH (Function, callee, facts->callees)
        is_unknown &= indirect_call_kind(callee) <= CALL_OPERATION;
    const CellSet *returned = is_unknown ? solve_callee(solver, call, NULL) : NULL;
    FOR_EACH (Function, callee, facts->callees)
        returned = cells_union(returned, solve_callee(solver, call, callee));
    if (call->target)
        solver_assign(solver, call->target, returned);
}
