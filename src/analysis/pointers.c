/* Points-to analysis by inclusion: every statement is evaluated again until no set grows.
 *
 * Registers are followed value by value, so the order of their assignments counts; memory is not.
 */
#include "analysis/pointers.h"

#include "analysis/state.h"
#include "ir/arrays.h"

enum { DEEPEST_ENTRY_OBJECT = 8 };

Object *solver_object(Solver *solver, void *key, ObjectKind kind, const Type *type)
{
    Object *object = map_get(solver->objects, key);
    if (!object) {
        object = memory_add_object(solver->memory, kind, type);
        object->function = kind == OBJECT_FUNCTION ? key : NULL;
        object->site = kind == OBJECT_FUNCTION ? NULL : key;
        map_put(solver->objects, key, object);
    }
    return object;
}

Object *solver_named_object(Solver *solver, const char *name)
{
    if (!map_has(solver->named, name))
        map_put(solver->named, name, memory_add_object(solver->memory, OBJECT_FOREIGN, &type_char));
    return map_get(solver->named, name);
}

void solver_point(Solver *solver, const CellSet **pointer, const CellSet *targets)
{
    const CellSet *grown = cells_union(*pointer, targets);
    solver->memory->has_changed |= grown != *pointer;
    *pointer = grown;
}

void solver_store(Solver *solver, const CellSet *cells, const CellSet *targets)
{
    FOR_EACH_CELL (cell, cells) {
        cell->is_written = true;
        if (cell->holds == HOLDS_POINTER)
            solver_point(solver, &cell->targets, targets);
    }
}

/* Whether a pointer in this object may have been set before the head was called. */
static bool is_set_outside(const Solver *solver, const Object *object)
{
    if (object->kind != OBJECT_VARIABLE)
        return object->kind == OBJECT_ENTRY;
    /* The search is long, and a record that starts out filled in is seldom set whole again. */
    bool is_table = object->var->initial && type_innermost(object->var->type)->kind == TYPE_RECORD;
    if (object->var->kind == VAR_GLOBAL)
        return type_contains(object->var->type, type_is_owner) ||
               (!object->var->enclosing && !(type_is_const(object->var->type) && object->var->file) &&
                (is_table || !is_set_before_use(function_origin(solver->analysis->head), object->var)));
    return list_has(solver->analysis->head->parameters, object->var);
}

/* A linked structure is one object, however long it is. */
static Object *entry_object(Solver *solver, Cell *via, const Type *pointer)
{
    const Type *target = type_is_pointer(pointer) ? pointer->element : &type_void;
    int depth = 0;
    for (const Cell *link = via; link && link->object->kind == OBJECT_ENTRY; link = link->object->via) {
        const Type *held = link->object->whole->type;
        if ((held && are_related_records(held, target)) || ++depth == DEEPEST_ENTRY_OBJECT) {
            link->object->is_subscripted = link->object->is_linked = true;
            return link->object;
        }
    }
    Object *object = memory_add_object(solver->memory, OBJECT_ENTRY, target);
    object->via = via;
    object->var = via ? via->object->var : NULL;
    return object;
}

/* The pointer to the first element, if this one is among a container's; else NULL. */
static Cell *container_start(Solver *solver, const Cell *pointer)
{
    const Field *own = pointer->parent->field;
    FOR_EACH (Field, field, own && own->part.role ? own->owner->fields : NULL)
        if (field->part.role == CONTAINER_START)
            return position_cell(solver->memory,
                                 position_field(solver->memory, pointer->parent->parent, field), field->type);
    return NULL;
}

/* All the pointers of a container lead into one array. */
static const CellSet *entry_targets(Solver *solver, Cell *pointer)
{
    Cell *start = container_start(solver, pointer);
    if (start && start != pointer) {
        const CellSet *targets = solver_load(solver, cells_of(start));
        FOR_EACH_CELL (target, targets)
            target->object->has_inner_pointers = true;
        return targets;
    }
    Object *object = entry_object(solver, pointer, pointer->type);
    object->is_subscripted |= start != NULL;
    return cells_of(object->whole);
}

const CellSet *solver_load(Solver *solver, const CellSet *cells)
{
    const CellSet *targets = NULL;
    FOR_EACH_CELL (cell, cells) {
        if (cell->holds != HOLDS_POINTER)
            continue;
        if (cell->object->kind == OBJECT_FOREIGN)
            solver_point(solver, &cell->targets, cells_of(cell->object->whole));
        if (map_add(solver->objects, cell) && is_set_outside(solver, cell->object))
            solver_point(solver, &cell->targets, entry_targets(solver, cell));
        targets = cells_union(targets, cell->targets);
    }
    return targets;
}

static const CellSet *field_positions(Solver *solver, const CellSet *positions, const Field *field)
{
    g_autoptr(List) fields = list_on_heap();
    FOR_EACH_CELL (position, positions)
        if (position->object->kind != OBJECT_FUNCTION)
            list_add(fields, position_field(solver->memory, position, field));
    return cells_from_list(fields);
}

const CellSet *solver_cells(Solver *solver, const CellSet *positions, const Type *type)
{
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD) {
        const CellSet *cells = NULL;
        FOR_EACH (Field, field, type->record->fields)
            cells = cells_union(cells,
                                solver_cells(solver, field_positions(solver, positions, field), field->type));
        return cells;
    }
    if (positions && positions->count == 1 && positions->cells[0]->object->kind != OBJECT_FUNCTION)
        return cells_of(position_cell(solver->memory, positions->cells[0], type));
    g_autoptr(List) cells = list_on_heap();
    FOR_EACH_CELL (position, positions)
        if (position->object->kind != OBJECT_FUNCTION)
            list_add(cells, position_cell(solver->memory, position, type));
    return cells_from_list(cells);
}

static void initialise(Solver *solver, const CellSet *positions, Expr *initial)
{
    if (!type_contains(initial->type, type_is_pointer))
        return;
    if (initial->kind != EXPR_AGGREGATE) {
        const CellSet *targets = solver_evaluate(solver, initial);
        FOR_EACH_CELL (cell, solver_cells(solver, positions, initial->type))
            solver_point(solver, &cell->targets, targets);
        return;
    }
    for (int i = 0; i < initial->count; i++) {
        const Record *record = initial->type->record;
        const Field *field = !record ? NULL : record->is_union ? initial->field : list_at(record->fields, i);
        initialise(solver, field ? field_positions(solver, positions, field) : positions,
                   initial->operands[i]);
    }
}

static const CellSet *step_pointer(Solver *solver, const Expr *element)
{
    g_autoptr(List) positions = list_on_heap();
    FOR_EACH_CELL (target, solver_evaluate(solver, element->operands[0])) {
        Cell *position = position_current(target);
        bool is_lone_field = position->field && position->field->type->kind != TYPE_ARRAY &&
                             !position->is_merged && !element->operands[0]->type->rank;
        bool is_other_stride = position->type && position->type->kind == TYPE_RECORD &&
                               !are_related_records(position->type, type_innermost(element->type));
        if ((is_lone_field || is_other_stride) && !expr_is_number(element->operands[1], 0))
            position_merge_object(solver->memory, position);
        if (!position->field && !element->is_dereference)
            position->object->is_subscripted = true;
        list_add(positions, position_current(position));
    }
    return cells_from_list(positions);
}

static const CellSet *locate(Solver *solver, Expr *place)
{
    if (place->kind == EXPR_VAR)
        return cells_of(memory_variable(solver->memory, place->var)->whole);
    if (place->kind == EXPR_FIELD)
        return field_positions(solver, locate(solver, place->operands[0]), place->field);
    solver_evaluate(solver, place->operands[1]);
    return type_is_aggregate(place->operands[0]->type) ? locate(solver, place->operands[0])
                                                       : step_pointer(solver, place);
}

bool is_pointer_to_integer(const Expr *expr, const void *unused)
{
    (void)unused;
    return expr_is_op(expr, OP_CONVERT) && expr->type->kind == TYPE_INTEGER &&
           type_is_pointer(expr->operands[0]->type);
}

void solver_count_in_bytes(Solver *solver, const CellSet *positions)
{
    FOR_EACH_CELL (position, positions)
        if (position->field || (position->type && position->type->kind == TYPE_RECORD))
            position_merge_object(solver->memory, position);
}

static const CellSet *evaluate_operation(Solver *solver, Expr *expr)
{
    const CellSet *targets = NULL;
    for (int i = 0; i < expr->count; i++) {
        const CellSet *operand = solver_evaluate(solver, expr->operands[i]);
        if (expr->op != OP_SELECT || i > 0)
            targets = cells_union(targets, operand);
    }
    bool leads_inside =
        is_pointer_to_integer(expr, NULL) || expr_is_reshaping(expr) || expr->op == OP_MEMBERS;
    FOR_EACH_CELL (position, leads_inside ? targets : NULL)
        position->object->has_inner_pointers = true;
    if (expr->op == OP_MEMBERS) {
        const List *path = members_path(expr);
        FOR_EACH (const Field, field, path)
            targets = field_positions(solver, targets, field);
        return targets;
    }
    if (is_pointer_to_integer(expr, NULL))
        solver_point(solver, &solver->integers, targets);
    if (expr->op == OP_CONVERT && type_is_pointer(expr->type)) {
        /* Allocated memory is taken to hold what its pointer is first converted to. */
        const Type *element = type_innermost(expr->type->element);
        FOR_EACH_CELL (position, targets)
            if (!position->type && !position->children && type_bytes(element) > 1)
                solver_cells(solver, cells_of(position), element);
        if (type_is_integral(expr->operands[0]->type))
            solver_count_in_bytes(solver, targets);
        if (type_is_integral(expr->operands[0]->type) && !expr_any(expr, is_pointer_to_integer, NULL))
            targets = cells_union(solver->integers, cells_of(solver_named_object(solver, "address")->whole));
    }
    bool is_address = expr->op == OP_CONVERT || expr->op == OP_SELECT ||
                      op_info(expr->op)->form == FORM_OPERATOR || expr_is_reshaping(expr);
    return is_address ? targets : NULL;
}

static bool is_start(const Expr *place)
{
    return place->kind == EXPR_VAR || (place->kind == EXPR_ELEMENT && place->operands[0]->kind == EXPR_VAR &&
                                       expr_is_number(place->operands[1], 0));
}

const CellSet *solver_evaluate(Solver *solver, Expr *expr)
{
    if (expr->kind == EXPR_VAR && expr->value)
        return expr->cells = expr->value->targets;
    /* A shared subscript holds no address, and the cells of its variables never change. */
    if (expr->is_shared && (expr->kind == EXPR_INTEGER || !map_add(solver->objects, expr)))
        return NULL;
    if (expr_is_place(expr)) {
        expr->cells = solver_cells(solver, locate(solver, expr), expr->type);
        return solver_load(solver, expr->cells);
    }
    if (expr->kind == EXPR_ADDRESS) {
        expr->cells = locate(solver, expr->operands[0]);
        FOR_EACH_CELL (position, is_start(expr->operands[0]) ? NULL : expr->cells)
            position->object->has_inner_pointers = true;
        return expr->cells;
    }
    if (expr->kind == EXPR_FUNCTION)
        return expr->cells = cells_of(
                   solver_object(solver, function_origin(expr->function), OBJECT_FUNCTION, NULL)->whole);
    if (expr->kind == EXPR_STRING) {
        Object *literal = solver_named_object(solver, expr_spelling(expr));
        literal->text = expr_spelling(expr);
        return expr->cells = cells_of(literal->whole);
    }
    return expr->kind == EXPR_OP ? (expr->cells = evaluate_operation(solver, expr)) : NULL;
}

void solver_assign(Solver *solver, Expr *place, const CellSet *targets)
{
    if (place->kind == EXPR_VAR && place->value) {
        if (type_is_pointer(place->type))
            solver_point(solver, &place->value->targets, targets);
        place->cells = place->value->targets;
        return;
    }
    place->cells = solver_cells(solver, locate(solver, place), place->type);
    solver_store(solver, place->cells, targets);
}

void solver_copy(Solver *solver, StmtFacts *facts, const CellSet *to, const CellSet *from, const Type *type)
{
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD) {
        FOR_EACH (Field, field, type->record->fields)
            solver_copy(solver, facts, field_positions(solver, to, field),
                        field_positions(solver, from, field), field->type);
        return;
    }
    Copy *copy = SCRATCH(Copy, solver_cells(solver, to, type), solver_cells(solver, from, type));
    solver_store(solver, copy->to, solver_load(solver, copy->from));
    facts->copies = facts->copies ? facts->copies : list_new();
    list_add(facts->copies, copy);
}

void solver_move(Solver *solver, StmtFacts *facts, Expr *target, Expr *source)
{
    const CellSet *targets = solver_evaluate(solver, source);
    if (type_is_aggregate(target->type) && expr_is_place(source)) {
        solver_assign(solver, target, NULL);
        solver_copy(solver, facts, locate(solver, target), locate(solver, source), target->type);
        return;
    }
    solver_assign(solver, target, targets);
    facts->moves = facts->moves ? facts->moves : list_new();
    list_add(facts->moves, SCRATCH(Move, target, source));
}

static void solve_statement(Solver *solver, Stmt *stmt)
{
    StmtFacts *facts = stmt->facts;
    if (facts->moves)
        list_truncate(facts->moves, 0);
    if (facts->copies)
        list_truncate(facts->copies, 0);
    Expr *result = facts_of(solver->analysis, facts->function)->result;
    if (stmt->kind == STMT_ASSIGN) {
        solver_move(solver, facts, stmt->target, stmt->value);
    } else if (stmt->kind == STMT_CALL) {
        solve_call(solver, stmt);
    } else if (stmt->kind == STMT_RETURN && stmt->value && result) {
        solver_move(solver, facts, result, stmt->value);
    } else if (stmt->value) {
        solver_evaluate(solver, stmt->value);
        if (stmt->limit)
            solver_evaluate(solver, stmt->limit);
    }
}

static void attach_facts(const Block *block, Function *function, Stmt *parent)
{
    FOR_EACH (Stmt, stmt, block) {
        stmt->facts =
            SCRATCH(StmtFacts, stmt, .function = function, .parent = parent, .is_frozen = stmt->is_frozen);
        attach_facts(stmt->body, function, stmt);
        attach_facts(stmt->other, function, stmt);
    }
}

void solver_add_instance(Solver *solver, Function *instance, Function *caller)
{
    Analysis *analysis = solver->analysis;
    if (map_has(analysis->facts, instance))
        return;
    FunctionFacts *facts = SCRATCH(FunctionFacts, .values = values_build(instance), .caller = caller,
                                   .statements = block_flatten(instance->body), .entries = list_new());
    FOR_EACH (Var, parameter, instance->parameters) {
        Expr *entry = expr_var(parameter);
        entry->value = map_get(facts->values->entries, parameter);
        list_add(facts->entries, entry);
    }
    if (instance->result->kind != TYPE_VOID) {
        facts->result = expr_var(var_new(instance->name, instance->result));
        if (type_is_scalar(instance->result)) {
            facts->result->value = SCRATCH(Value, .kind = VALUE_MERGED, .var = facts->result->var);
            list_add(facts->values->all, facts->result->value);
        }
    }
    if (instance->is_variadic)
        facts->rest = var_new("...", type_array(&type_char, 1));
    attach_facts(instance->body, instance, NULL);
    if (!map_add(solver->instantiated, instance->origin))
        solver->budget -= list_length(facts->statements);
    solver->memory->has_changed = true;
    map_put(analysis->facts, instance, facts);
    list_add(analysis->functions, instance);
}

static void merge_values(Solver *solver, const Values *values)
{
    FOR_EACH (Value, value, values->all)
        if (type_is_pointer(value->var->type))
            FOR_EACH (Value, operand, value->operands)
                solver_point(solver, &value->targets, operand->targets);
}

/* Solves one function as far as it goes alone, which saves rounds over the whole tree. */
static void solve_function(Solver *solver, const Function *function)
{
    const FunctionFacts *facts = facts_of(solver->analysis, function);
    bool had_changed = solver->memory->has_changed;
    do {
        solver->memory->has_changed = false;
        merge_values(solver, facts->values);
        FOR_EACH (Stmt, stmt, facts->statements)
            solve_statement(solver, stmt);
        had_changed |= solver->memory->has_changed;
    } while (solver->memory->has_changed);
    solver->memory->has_changed = had_changed;
}

static void enter_head(Solver *solver)
{
    const Analysis *analysis = solver->analysis;
    solver_add_instance(solver, analysis->head, NULL);
    FOR_EACH (Expr, entry, facts_of(analysis, analysis->head)->entries) {
        if (entry->value && type_is_pointer(entry->type)) {
            Object *object = entry_object(solver, NULL, entry->type);
            object->var = entry->var;
            entry->value->targets = cells_of(object->whole);
        }
    }
}

static void show_cells(Solver *solver, const CellSet *positions, const Type *type, Map *entered);

static void show_targets(Solver *solver, const CellSet *targets, const Type *pointer, Map *entered)
{
    FOR_EACH_CELL (target, pointer->bounds ? targets : NULL)
        target->object->is_subscripted = true;
    show_cells(solver, targets, pointer->element, entered);
}

static void show_cells(Solver *solver, const CellSet *positions, const Type *type, Map *entered)
{
    type = type_innermost(type);
    if (type_is_floating(type))
        solver_cells(solver, positions, type);
    if (type_is_data_pointer(type))
        show_targets(solver, solver_load(solver, solver_cells(solver, positions, type)), type, entered);
    if (type->kind != TYPE_RECORD || !map_add(entered, type->record))
        return;
    FOR_EACH (Field, field, type->record->fields)
        if (field->is_parent || !field->name || list_has(solver->analysis->shown.fields, field))
            show_cells(solver, field_positions(solver, positions, field), field->type, entered);
    map_remove(entered, type->record);
}

static void show_variables(Solver *solver)
{
    const Analysis *analysis = solver->analysis;
    FOR_EACH (Var, var, analysis->shown.variables) {
        const Value *entry = map_get(facts_of(analysis, analysis->head)->values->entries, var);
        if (entry && type_is_data_pointer(var->type))
            show_targets(solver, entry->targets, var->type, map_new());
        else if (!entry)
            show_cells(solver, cells_of(memory_variable(solver->memory, var)->whole), var->type, map_new());
    }
}

static void mark_outliving(const CellSet *positions)
{
    FOR_EACH_CELL (position, positions) {
        Object *object = position->object;
        bool is_local = object->kind == OBJECT_VARIABLE && object->var->kind != VAR_GLOBAL;
        object->outlives |= !is_local;
    }
}

static void find_outliving(const Analysis *analysis)
{
    const Memory *memory = analysis->memory;
    FOR_EACH (Object, object, memory->objects)
        if (object->kind != OBJECT_HEAP)
            mark_outliving(cells_of(object->whole));
    const Expr *result = facts_of(analysis, analysis->head)->result;
    if (result)
        mark_outliving(pointer_targets(result));
    for (int before = -1, count = 0; count != before;) {
        before = count;
        count = 0;
        FOR_EACH (Cell, cell, memory->cells)
            if (cell->object->outlives) {
                mark_outliving(cell->targets);
                count++;
            }
    }
}

void pointers_solve(Analysis *analysis)
{
    Solver solver = {analysis,  analysis->memory, map_new(), map_new_by_text(),
                     map_new(), map_new(),        map_new(), .budget = instance_budget(analysis->head)};
    analysis->outside =
        position_cell(solver.memory, solver_named_object(&solver, "outside")->whole, &type_int);
    enter_head(&solver);
    for (bool is_outward = true; solver.memory->has_changed; is_outward = !is_outward) {
        solver.memory->has_changed = false;
        solver.linkable = NULL;
        /* Arguments travel down the tree, and results up it. */
        if (is_outward)
            FOR_EACH (Function, function, analysis->functions)
                solve_function(&solver, function);
        else
            FOR_EACH_REVERSED (Function, function, analysis->functions)
                solve_function(&solver, function);
        FOR_EACH (Object, object, solver.memory->objects)
            if (object->kind == OBJECT_VARIABLE && object->var->initial)
                initialise(&solver, cells_of(object->whole), object->var->initial);
        FOR_EACH (Expr, entry, facts_of(analysis, analysis->head)->entries)
            solver_evaluate(&solver, entry);
        show_variables(&solver);
    }
    find_outliving(analysis);
    FOR_EACH (Function, function, analysis->program->functions)
        analysis->has_stand_ins |= function->stand_in != NULL;
}
