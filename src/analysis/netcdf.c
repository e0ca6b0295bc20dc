#include "analysis/netcdf.h"

#include "analysis/pointers.h"
#include "ir/netcdf.h"

#include <string.h>

typedef struct {
    Stmt *call;
    NetcdfRole role;
    const Expr *handle; /* an integer, or its address */
    const Expr *path;   /* of an open; NULL if it is not known */

    /* The origins of the handle. */
    List *opens;   /* of Use */
    List *entries; /* the Cells and Values that held it when the head was called */
    bool is_unknown;
} Use;

/* A store to a Cell or a Value: of `source`, from `cells`, or if it has neither by a routine without source.
 */
typedef struct {
    const Stmt *stmt;
    const Expr *source;
    const CellSet *cells;
} Store;

typedef struct {
    Analysis *analysis;
    List *uses;
    List *outsiders; /* calls of routines without source, which may close any file */
    Map *stores;     /* by Cell or Value, a List of Store */
    Map *traced;     /* the Stores and Values that `use` has been traced through */
    Use *use;
} Tracer;

/* ---- The calls ---- */

static NetcdfRole role_in_c(const Function *callee)
{
    return callee && callee->is_library && g_str_has_prefix(callee->name, "nc_")
               ? netcdf_role(callee->name + strlen("nc_"))
               : NETCDF_NONE;
}

bool opens_netcdf_file(const Function *callee)
{
    return role_in_c(callee) == NETCDF_OPEN;
}

static NetcdfRole role_in_text(const Var *parameter)
{
    for (NetcdfRole role = NETCDF_PATH; role < NETCDF_ROLES; role++)
        if (g_str_equal(parameter->name, netcdf_parameter(role)))
            return role;
    return NETCDF_NONE;
}

static void collect_uses(Stmt *call, List *uses)
{
    FOR_EACH (Function, callee, call->facts->callees) {
        NetcdfRole role = role_in_c(callee);
        const Expr *first = role ? call_argument(call, 0) : NULL, *path = NULL;
        if (first && role == NETCDF_OPEN)
            list_add(uses, SCRATCH(Use, call, role, list_last(call->arguments), first));
        else if (first)
            list_add(uses, SCRATCH(Use, call, role, first));
        FOR_EACH (Var, parameter, callee->verbatim ? callee->parameters : NULL) {
            role = role_in_text(parameter);
            const Expr *argument = call_argument(call, parameter_index);
            if (role > NETCDF_PATH)
                list_add(uses, SCRATCH(Use, call, role, argument, path));
            if (role)
                path = role == NETCDF_PATH ? argument : NULL;
        }
    }
}

bool gets_from_netcdf(const Stmt *call)
{
    g_autoptr(List) uses = list_on_heap();
    collect_uses((Stmt *)call, uses);
    FOR_EACH (Use, use, uses)
        if (use->role == NETCDF_GET || use->role == NETCDF_COPY)
            return true;
    return false;
}

/* ---- Tracing a handle ---- */

static void note_stores(const Tracer *tracer, const CellSet *cells, Store store)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->holds == HOLDS_INTEGER)
            list_add(map_list(tracer->stores, cell), SCRATCH(Store, store.stmt, store.source, store.cells));
}

static void note_assignment(const Tracer *tracer, const Stmt *stmt, const Expr *target, const Expr *source)
{
    if (target->value)
        list_add(map_list(tracer->stores, target->value), SCRATCH(Store, stmt, source));
    else
        note_stores(tracer, target->cells, (Store){stmt, source});
}

static void note_statement(const Tracer *tracer, const Stmt *stmt)
{
    const StmtFacts *facts = stmt->facts;
    FOR_EACH (Move, move, facts->moves)
        note_assignment(tracer, stmt, move->target, move->source);
    FOR_EACH (Copy, copy, facts->copies)
        note_stores(tracer, copy->to, (Store){stmt, NULL, copy->from});
    if (stmt->kind != STMT_CALL)
        return;
    if (stmt_call_kind(stmt) != CALL_COPY && stmt_call_kind(stmt) != CALL_MOVE &&
        stmt_call_kind(stmt) != CALL_FILL)
        note_stores(tracer, facts->writes, (Store){stmt});
    if (cells_have(facts->writes, tracer->analysis->outside))
        list_add(tracer->outsiders, stmt);
    bool has_source = !facts->may_call_unknown;
    FOR_EACH (Function, callee, facts->callees)
        has_source &= facts_of(tracer->analysis, callee) != NULL;
    if (stmt->target && !has_source)
        note_assignment(tracer, stmt, stmt->target, NULL);
}

static const CellSet *integers_at(const Expr *pointer)
{
    const CellSet *cells = NULL;
    FOR_EACH_CELL (position, pointer_targets(pointer))
        FOR_EACH (Cell, cell, position_current(position)->children)
            if (cell->holds == HOLDS_INTEGER)
                cells = cells_union(cells, cells_of(cell));
    return cells;
}

/* The open that leaves its handle in a cell by this store, or NULL. */
static Use *opening(const Tracer *tracer, const Store *store, const Cell *cell)
{
    FOR_EACH (Use, use, store->source || !cell ? NULL : tracer->uses)
        if (use->call == store->stmt && use->role == NETCDF_OPEN &&
            cells_have(integers_at(use->handle), cell))
            return use;
    return NULL;
}

static void trace(Tracer *tracer, const Expr *handle, const Stmt *reader);
static void trace_cells(Tracer *tracer, const CellSet *cells, const Stmt *reader);

/* `cell` is NULL for a register. */
static void trace_store(Tracer *tracer, const Store *store, const Cell *cell)
{
    if (!map_add(tracer->traced, store))
        return;
    if (store->source) {
        trace(tracer, store->source, store->stmt);
    } else if (store->cells) {
        trace_cells(tracer, store->cells, store->stmt);
    } else if (opening(tracer, store, cell)) {
        list_add_once(tracer->use->opens, opening(tracer, store, cell));
    } else {
        /* A group is in the file of its parent. */
        bool is_group = false;
        FOR_EACH (Use, use, cell ? tracer->uses : NULL)
            if (use->call == store->stmt && use->role == NETCDF_GROUP) {
                is_group = true;
                trace(tracer, use->handle, use->call);
            }
        tracer->use->is_unknown |= !is_group;
    }
}

static bool is_scalar_cell(const Cell *cell)
{
    for (const Cell *position = cell->parent; position; position = position->parent)
        if (position->is_merged || (position->field && position->field->type->kind == TYPE_ARRAY))
            return false;
    const Object *object = cell->object;
    return object->kind == OBJECT_VARIABLE ? object->var->type->kind != TYPE_ARRAY
                                           : object->var && !object->via && object->var->type->is_single;
}

static bool always_precedes(const StmtFacts *first, const StmtFacts *second)
{
    return first->own.earliest && first->own.earliest < second->own.earliest &&
           (!first->guard || first->guard == second->guard);
}

static void trace_cells(Tracer *tracer, const CellSet *cells, const Stmt *reader)
{
    FOR_EACH_CELL (cell, cells) {
        const Object *object = cell->object;
        bool is_callers =
            object->kind == OBJECT_ENTRY ||
            (object->kind == OBJECT_VARIABLE &&
             (object->var->kind == VAR_GLOBAL || list_has(tracer->analysis->head->parameters, object->var)));
        FOR_EACH (Store, store, map_get(tracer->stores, cell)) {
            trace_store(tracer, store, cell);
            if (opening(tracer, store, cell) && is_scalar_cell(cell) &&
                always_precedes(store->stmt->facts, reader->facts))
                is_callers = false;
        }
        if (is_callers)
            list_add_once(tracer->use->entries, cell);
        tracer->use->is_unknown |= object->kind == OBJECT_FOREIGN || cell->holds != HOLDS_INTEGER;
    }
}

static void trace_value(Tracer *tracer, const Value *value)
{
    if (!map_add(tracer->traced, value))
        return;
    FOR_EACH (Value, operand, value->operands)
        trace_value(tracer, operand);
    FOR_EACH (Store, store, map_get(tracer->stores, value))
        trace_store(tracer, store, NULL);
    if (value->kind == VALUE_ENTRY && list_has(tracer->analysis->head->parameters, value->var))
        list_add_once(tracer->use->entries, (Value *)value);
    else if (value->kind != VALUE_UNDEFINED && !list_length(value->operands))
        tracer->use->is_unknown |= !map_has(tracer->stores, value);
}

/* Programs mark a file that is not open in this way. */
static bool is_no_handle(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER ? expr->integer <= 0
                                      : expr_is_op(expr, OP_NEG) && expr->operands[0]->kind == EXPR_INTEGER;
}

static void trace(Tracer *tracer, const Expr *handle, const Stmt *reader)
{
    if (type_is_pointer(handle->type)) {
        trace_cells(tracer, integers_at(handle), reader);
    } else if (handle->kind == EXPR_VAR && handle->value) {
        trace_value(tracer, handle->value);
    } else if (expr_is_place(handle)) {
        trace_cells(tracer, handle->cells, reader);
    } else if (expr_is_op(handle, OP_CONVERT) && type_is_integral(handle->operands[0]->type)) {
        trace(tracer, handle->operands[0], reader);
    } else if (expr_is_op(handle, OP_SELECT)) {
        trace(tracer, handle->operands[1], reader);
        trace(tracer, handle->operands[2], reader);
    } else {
        tracer->use->is_unknown |= !is_no_handle(handle);
    }
}

static void find_origins(Tracer *tracer, Use *use)
{
    g_autoptr(Map) traced = map_on_heap();
    tracer->traced = traced;
    tracer->use = use;
    use->opens = list_new();
    use->entries = list_new();
    trace(tracer, use->handle, use->call);
    use->is_unknown |= use->role == NETCDF_COPY || !(list_length(use->opens) + list_length(use->entries));
    tracer->traced = NULL;
}

/* ---- Telling files apart ---- */

typedef enum { NAMES_DIFFER, NAMES_UNKNOWN, NAMES_AGREE } Likeness;

static bool may_precede(const Stmt *first, const Stmt *second)
{
    return first->facts->earliest < second->facts->latest;
}

static bool is_renamed_between(const Tracer *tracer, const Use *a, const Use *b)
{
    FOR_EACH_CELL (cell, integers_at(a->path))
        FOR_EACH (Store, store, map_get(tracer->stores, cell))
            if ((may_precede(a->call, store->stmt) && may_precede(store->stmt, b->call)) ||
                (may_precede(b->call, store->stmt) && may_precede(store->stmt, a->call)))
                return true;
    return false;
}

/* Without quotes, folders and padding. */
static const char *bare_name(const char *spelling)
{
    const char *slash = strrchr(spelling, '/');
    const char *name = slash ? slash + 1 : spelling + (*spelling == '"');
    int length = (int)strlen(name);
    while (length && strchr(" \"", name[length - 1]))
        length--;
    return arena_format("%.*s", length, name);
}

static Likeness compare_name(const Tracer *tracer, const Use *a, const Object *one, const Use *b,
                             const Object *other)
{
    if (one->text && other->text)
        return g_str_equal(bare_name(one->text), bare_name(other->text)) ? NAMES_AGREE : NAMES_DIFFER;
    if (!may_be_same_name(one->text ? one->text : printed_start(a->call, a->path),
                          other->text ? other->text : printed_start(b->call, b->path)))
        return NAMES_DIFFER;
    bool is_same_variable = one == other && cells_may_overlap(integers_at(a->path), integers_at(b->path));
    return is_same_variable && !is_renamed_between(tracer, a, b) ? NAMES_AGREE : NAMES_UNKNOWN;
}

static Likeness compare_names(const Tracer *tracer, const Use *a, const Use *b)
{
    if (a == b)
        return NAMES_AGREE;
    if (!a->path || !b->path || !pointer_targets(a->path) || !pointer_targets(b->path))
        return NAMES_UNKNOWN;
    Likeness most = NAMES_DIFFER;
    FOR_EACH_CELL (one, pointer_targets(a->path))
        FOR_EACH_CELL (other, pointer_targets(b->path)) {
            Likeness likeness = compare_name(tracer, a, one->object, b, other->object);
            most = MAX(most, likeness);
        }
    return most;
}

static bool have_common_origin(const Use *a, const Use *b)
{
    FOR_EACH (Use, open, a->opens)
        if (list_has(b->opens, open))
            return true;
    FOR_EACH (void, entry, a->entries)
        if (list_has(b->entries, entry))
            return true;
    return a->is_unknown || b->is_unknown;
}

/* Whether the file of a put may be closed or synchronised after it, and before another call. */
static bool is_flushed_before(const Tracer *tracer, const Use *put, const Stmt *later)
{
    FOR_EACH (Use, flush, tracer->uses)
        if (flush->role == NETCDF_FLUSH && may_precede(put->call, flush->call) &&
            may_precede(flush->call, later) && have_common_origin(put, flush))
            return true;
    FOR_EACH (Stmt, call, tracer->outsiders)
        if (may_precede(put->call, call) && may_precede(call, later))
            return true;
    return false;
}

/* Where names do not tell, two handles that are open together are taken to be of different files. */
static bool may_get_back(const Tracer *tracer, const Use *put, const Use *get)
{
    if (have_common_origin(put, get))
        return true;
    FOR_EACH (Use, open, get->opens) {
        Likeness most = list_length(put->entries) ? NAMES_UNKNOWN : NAMES_DIFFER;
        FOR_EACH (Use, other, put->opens) {
            Likeness likeness = compare_names(tracer, open, other);
            most = MAX(most, likeness);
        }
        if (most == NAMES_AGREE || (most == NAMES_UNKNOWN && is_flushed_before(tracer, put, open->call)))
            return true;
    }
    return false;
}

/* A callback's effects count as those of the routine that calls it. */
static void lend_effects(const Analysis *analysis, StmtFacts *call, const Function *instance, Map *seen)
{
    const FunctionFacts *facts = map_add(seen, instance) ? facts_of(analysis, instance) : NULL;
    FOR_EACH (Stmt, stmt, facts ? facts->statements : NULL) {
        call->reads = cells_union(call->reads, stmt->facts->reads);
        call->writes = cells_union(call->writes, stmt->facts->writes);
        FOR_EACH (Function, callee, stmt->facts->callees)
            lend_effects(analysis, call, callee, seen);
    }
}

static void connect_put(const Tracer *tracer, const Use *put)
{
    Memory *memory = tracer->analysis->memory;
    Cell *data = NULL;
    FOR_EACH (Use, get, tracer->uses) {
        if ((get->role != NETCDF_GET && get->role != NETCDF_COPY) || !may_get_back(tracer, put, get))
            continue;
        if (!data) {
            data = position_cell(memory, memory_add_object(memory, OBJECT_FOREIGN, &type_char)->whole,
                                 &type_char);
            data->is_written = data->object->outlives = true;
            put->call->facts->writes = cells_union(put->call->facts->writes, cells_of(data));
        }
        get->call->facts->reads = cells_union(get->call->facts->reads, cells_of(data));
    }
}

void connect_netcdf(Analysis *analysis)
{
    Tracer tracer = {analysis, list_new(), list_new(), map_new()};
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            collect_uses(stmt, tracer.uses);
    if (!list_length(tracer.uses))
        return;
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            note_statement(&tracer, stmt);
    FOR_EACH (Use, use, tracer.uses)
        if (use->role != NETCDF_OPEN)
            find_origins(&tracer, use);
    FOR_EACH (Use, use, tracer.uses)
        if (use->role == NETCDF_PUT || use->role == NETCDF_COPY)
            connect_put(&tracer, use);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            FOR_EACH (Function, callback, stmt->facts->callbacks)
                lend_effects(analysis, stmt->facts, callback, map_new());
}
