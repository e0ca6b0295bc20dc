#include "analysis/values.h"

/* The paths that meet at one point, and what each brings for the variables that may differ between them. */
typedef struct {
    const List *vars;
    List **arriving; /* for each variable, its distinct values */
    bool is_reached;
} Junction;

typedef struct {
    Values *values;
    Map *current;    /* register to Value */
    Map *breaks;     /* construct to Junction */
    Map *continues;  /* loop to Junction */
    Map *assigned;   /* construct to the variables that it assigns */
    Map *noted;      /* variable to the last construct that it was listed for, or left out of */
    Map *labelled;   /* the set of shared expressions that are */
    List *used;      /* of Value */
    List *addressed; /* of Var */
    bool is_reached;
} Walk;

static void note_addresses(const Expr *expr, Map *addressed)
{
    if (expr->is_shared)
        return;
    Var *var = expr->kind == EXPR_ADDRESS ? place_variable(expr->operands[0]) : NULL;
    if (var)
        map_add(addressed, var);
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i]->count)
            note_addresses(expr->operands[i], addressed);
}

static void find_addressed(const Block *block, Map *addressed)
{
    FOR_EACH (Stmt, stmt, block) {
        FOR_EACH_EXPR (expr, stmt)
            note_addresses(expr, addressed);
        if (stmt->body) {
            find_addressed(stmt->body, addressed);
            find_addressed(stmt->other, addressed);
        }
    }
}

Map *addressed_variables(const Block *block)
{
    Map *addressed = map_new();
    find_addressed(block, addressed);
    return addressed;
}

static void collect_assigned(const Stmt *stmt, Map *seen, List *vars)
{
    if (stmt->var)
        map_add(seen, stmt->var);
    const Expr *targets[] = {stmt->target, stmt->kind == STMT_CALL ? stmt->shadow : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (targets[i] && targets[i]->kind == EXPR_VAR && map_add(seen, targets[i]->var))
            list_add(vars, targets[i]->var);
    FOR_EACH (Stmt, inner, stmt->body)
        collect_assigned(inner, seen, vars);
    FOR_EACH (Stmt, inner, stmt->other)
        collect_assigned(inner, seen, vars);
}

List *assigned_variables(const Stmt *stmt)
{
    List *vars = list_new();
    g_autoptr(Map) seen = map_on_heap();
    collect_assigned(stmt, seen, vars);
    return vars;
}

Expr *value_definition(const Value *value)
{
    return value && value->kind == VALUE_ASSIGNED && value->stmt->kind == STMT_ASSIGN ? value->stmt->value
                                                                                      : NULL;
}

static bool have_same_values(const Expr *a, const Expr *b)
{
    for (int i = 0; a != b && i < a->count; i++)
        if (!have_same_values(a->operands[i], b->operands[i]))
            return false;
    return a->value == b->value;
}

/* What the one primal statement of a block assigns to the variable. */
static Expr *only_assignment(const Block *block, const Var *var)
{
    Expr *assigned = NULL;
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->is_linear || (stmt->kind == STMT_BLOCK && !list_length(stmt->body)))
            continue;
        if (assigned || stmt->kind != STMT_ASSIGN || stmt_assigned(stmt) != var)
            return NULL;
        assigned = stmt->value;
    }
    return assigned;
}

Expr *value_formula(const Value *value)
{
    const Stmt *branch = value->kind == VALUE_MERGED && value->stmt->kind == STMT_IF ? value->stmt : NULL;
    if (!branch || value->var->type->kind != TYPE_REAL)
        return value_definition(value);
    Expr *chosen = only_assignment(branch->body, value->var);
    Expr *otherwise = only_assignment(branch->other, value->var);
    return chosen && otherwise ? expr_op(OP_SELECT, chosen->type, branch->value, chosen, otherwise) : NULL;
}

bool expr_identical(const Expr *a, const Expr *b)
{
    return expr_equal(a, b) && have_same_values(a, b);
}

static void note_memory_read(Expr **slot, void *found)
{
    *(bool *)found |= !(*slot)->value;
}

bool reads_memory(const Expr *expr)
{
    bool is_found = false;
    expr_walk_reads((Expr **)&expr, note_memory_read, &is_found);
    return is_found;
}

bool place_reads_memory(const Expr *place)
{
    bool is_found = false;
    place_walk_reads((Expr *)place, note_memory_read, &is_found);
    return is_found;
}

static bool is_loaded_index(const Expr *node, const void *unused)
{
    if (node->kind == EXPR_ELEMENT)
        return node->type->kind == TYPE_INTEGER && node->operands[1]->kind != EXPR_INTEGER;
    const Expr *definition = node->kind == EXPR_VAR ? value_definition(node->value) : NULL;
    return definition && (type_is_pointer(node->type)
                              ? expr_any(definition, is_loaded_index, unused)
                              : definition->kind == EXPR_ELEMENT && is_loaded_index(definition, unused));
}

bool is_indirect(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT && type_is_floating(expr->type) &&
           expr_any(expr, is_loaded_index, NULL);
}

static bool may_divide_by_zero(const Expr *node, const void *unused)
{
    (void)unused;
    return (expr_is_op(node, OP_DIV) || expr_is_op(node, OP_REM)) && type_is_integral(node->type) &&
           (node->operands[1]->kind != EXPR_INTEGER || node->operands[1]->integer <= 0);
}

static void note_unsafe_read(Expr **slot, void *found)
{
    *(bool *)found |= (*slot)->kind != EXPR_VAR;
}

bool may_trap(const Expr *expr)
{
    bool is_found = expr_any(expr, may_divide_by_zero, NULL);
    expr_walk_reads((Expr **)&expr, note_unsafe_read, &is_found);
    return is_found;
}

static Value *define(Walk *walk, ValueKind kind, Var *var, Stmt *stmt)
{
    if (var->kind == VAR_GLOBAL || !type_is_scalar(var->type) || var->type->qualifiers & QUALIFIER_VOLATILE ||
        map_has(walk->values->in_memory, var))
        return NULL;
    Value *value = SCRATCH(Value, .kind = kind, .var = var, .stmt = stmt);
    list_add(walk->values->all, value);
    map_put(walk->current, var, value);
    return value;
}

static void label_reads(const Walk *walk, Expr *expr)
{
    if (expr->kind == EXPR_VAR) {
        Value *value = expr->var->kind == VAR_GLOBAL ? NULL : map_get(walk->current, expr->var);
        expr->value = value;
        if (value && !value->is_used) {
            value->is_used = true;
            list_add(walk->used, value);
        }
    } else if (expr->count && (!expr->is_shared || map_add(walk->labelled, expr))) {
        Var *addressed = expr->kind == EXPR_ADDRESS ? place_variable(expr->operands[0]) : NULL;
        if (addressed)
            list_add(walk->addressed, addressed);
        for (int i = 0; i < expr->count; i++)
            label_reads(walk, expr->operands[i]);
    }
}

/* A variable that is assigned whole is labelled by define_target. */
static void label_statement(const Walk *walk, const Stmt *stmt)
{
    FOR_EACH_EXPR (expr, stmt)
        if (!stmt_sets_whole(stmt, expr))
            label_reads(walk, expr);
}

static void note_assigned(const Walk *walk, const Stmt *construct, List *vars, Var *var)
{
    if (map_get(walk->noted, var) != construct) {
        map_put(walk->noted, var, construct);
        list_add(vars, var);
    }
}

/* Finds assigned_variables for a construct and all those inside it, innermost first, which keeps deep nests
 * linear. */
static void find_assigned(const Walk *walk, const Stmt *construct)
{
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, stmt, part ? construct->other : construct->body)
            if (stmt->body)
                find_assigned(walk, stmt);
    List *vars = list_new();
    map_put(walk->noted, construct->var, construct);
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, stmt, part ? construct->other : construct->body) {
            const List *inner = stmt->body ? map_get(walk->assigned, stmt) : NULL;
            FOR_EACH (Var, var, inner)
                note_assigned(walk, construct, vars, var);
            if (stmt->kind == STMT_DECLARE)
                map_put(walk->noted, stmt->var, construct);
            if (stmt_assigned(stmt))
                note_assigned(walk, construct, vars, stmt_assigned(stmt));
            if (stmt->kind == STMT_CALL && stmt->shadow && stmt->shadow->kind == EXPR_VAR)
                note_assigned(walk, construct, vars, stmt->shadow->var);
        }
    map_put(walk->assigned, construct, vars);
}

static const List *assigned_registers(const Walk *walk, const Stmt *construct)
{
    if (!map_has(walk->assigned, construct))
        find_assigned(walk, construct);
    List *vars = map_get(walk->assigned, construct);
    FOR_EACH_REVERSED (Var, var, vars)
        if (!map_has(walk->current, var))
            list_remove_at(vars, var_index);
    return vars;
}

static Junction *junction_new(const List *vars)
{
    return SCRATCH(Junction, .vars = vars, .arriving = SCRATCH_ARRAY(List *, list_length(vars)));
}

static List *arrivals(const Junction *junction, int index)
{
    if (!junction->arriving[index])
        junction->arriving[index] = list_new();
    return junction->arriving[index];
}

static void arrive(const Walk *walk, Junction *junction)
{
    if (!walk->is_reached)
        return;
    junction->is_reached = true;
    FOR_EACH (Var, var, junction->vars) {
        Value *value = map_get(walk->current, var);
        if (list_last(junction->arriving[var_index]) != value)
            list_add(arrivals(junction, var_index), value);
    }
}

/* Goes on from a junction. Even one arriving value is merged, if it was defined inside `stmt`: that way a
 * value is only ever used within the block that defines it. */
static void depart(Walk *walk, const Junction *junction, Stmt *stmt)
{
    walk->is_reached = junction->is_reached;
    FOR_EACH (Var, var, junction->vars)
        define(walk, VALUE_MERGED, var, stmt)->operands = arrivals(junction, var_index);
}

static void walk_block(Walk *walk, const Block *block);

static void walk_if(Walk *walk, Stmt *stmt)
{
    const List *vars = assigned_registers(walk, stmt);
    Junction *after = junction_new(vars);
    List *before = list_new();
    FOR_EACH (Var, var, vars)
        list_add(before, map_get(walk->current, var));
    bool was_reached = walk->is_reached;
    walk_block(walk, stmt->body);
    arrive(walk, after);
    FOR_EACH (Value, value, before)
        map_put(walk->current, value->var, value);
    walk->is_reached = was_reached;
    walk_block(walk, stmt->other);
    arrive(walk, after);
    depart(walk, after, stmt);
}

static void walk_loop(Walk *walk, Stmt *stmt)
{
    const List *vars = assigned_registers(walk, stmt);
    Junction *top = junction_new(vars);
    Junction *step = junction_new(vars);
    Junction *after = junction_new(vars);
    map_put(walk->breaks, stmt, after);
    map_put(walk->continues, stmt, step);
    arrive(walk, top);
    FOR_EACH (Var, var, vars)
        define(walk, VALUE_CARRIED, var, stmt)->operands = arrivals(top, var_index);
    if (stmt->kind == STMT_FOR)
        define(walk, VALUE_COUNTER, stmt->var, stmt);
    else
        label_statement(walk, stmt);
    if (stmt->value)
        arrive(walk, after);
    walk_block(walk, stmt->body);
    if (step->is_reached) {
        arrive(walk, step);
        depart(walk, step, stmt);
    }
    walk_block(walk, stmt->other);
    arrive(walk, top);
    depart(walk, after, stmt);
}

static void define_target(Walk *walk, Expr *target, Stmt *stmt)
{
    if (target && target->kind == EXPR_VAR)
        target->value = define(walk, VALUE_ASSIGNED, target->var, stmt);
}

static void walk_statement(Walk *walk, Stmt *stmt)
{
    if (stmt->kind != STMT_LOOP)
        label_statement(walk, stmt);
    switch (stmt->kind) {
    case STMT_DECLARE:
        define(walk, VALUE_UNDEFINED, stmt->var, stmt);
        break;
    case STMT_ASSIGN:
    case STMT_CALL:
        define_target(walk, stmt->target, stmt);
        define_target(walk, stmt->shadow, stmt);
        break;
    case STMT_IF:
        walk_if(walk, stmt);
        break;
    case STMT_LOOP:
    case STMT_FOR:
        walk_loop(walk, stmt);
        break;
    case STMT_BLOCK: {
        Junction *after = junction_new(assigned_registers(walk, stmt));
        map_put(walk->breaks, stmt, after);
        walk_block(walk, stmt->body);
        arrive(walk, after);
        depart(walk, after, stmt);
        break;
    }
    case STMT_BREAK:
    case STMT_CONTINUE:
        arrive(walk, map_get(stmt->kind == STMT_BREAK ? walk->breaks : walk->continues, stmt->construct));
        walk->is_reached = false;
        break;
    default:
        walk->is_reached = false;
    }
}

static void walk_block(Walk *walk, const Block *block)
{
    FOR_EACH (Stmt, stmt, block)
        walk_statement(walk, stmt);
}

static void mark_operands_used(List *pending)
{
    FOR_EACH (Value, value, pending)
        FOR_EACH (Value, operand, value->operands)
            if (!operand->is_used) {
                operand->is_used = true;
                list_add(pending, operand);
            }
}

static void note_outer(Expr **slot, void *current)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && expr->value && !map_has(current, expr->var))
        map_put(current, expr->var, expr->value);
}

/* `current` has the values of the registers that are declared outside the block. NULL if `in_memory` lacked a
 * scalar, which it then has. */
static Values *label_block(const List *parameters, const Block *block, Map *current, Map *in_memory)
{
    Values *values = SCRATCH(Values, list_new(), map_new(), in_memory);
    g_autoptr(Map) breaks = map_on_heap();
    g_autoptr(Map) continues = map_on_heap();
    g_autoptr(Map) assigned = map_on_heap();
    g_autoptr(Map) noted = map_on_heap();
    g_autoptr(Map) labelled = map_on_heap();
    g_autoptr(List) used = list_on_heap();
    g_autoptr(List) addressed = list_on_heap();
    Walk walk = {values, current, breaks, continues, assigned, noted, labelled, used, addressed, true};
    FOR_EACH (Var, parameter, parameters)
        map_put(values->entries, parameter, define(&walk, VALUE_ENTRY, parameter, NULL));
    walk_block(&walk, block);
    mark_operands_used(used);
    bool is_mistaken = false;
    FOR_EACH (Var, var, addressed)
        is_mistaken |= map_add(in_memory, var) && map_has(current, var);
    return is_mistaken ? NULL : values;
}

Values *values_build(Function *function)
{
    /* Most functions take no scalar's address, and are done in one walk. */
    Map *in_memory = map_new();
    Values *values = NULL;
    while (!values) {
        g_autoptr(Map) current = map_on_heap();
        values = label_block(function->parameters, function->body, current, in_memory);
    }
    return values;
}

Values *values_rebuild_loop(Stmt *loop)
{
    g_autoptr(Map) current = map_on_heap();
    Block *block = list_of(loop);
    block_walk(block, note_outer, current);
    FOR_EACH_STMT (stmt, block)
        if (stmt->var)
            map_remove(current, stmt->var);
    return label_block(NULL, block, current, addressed_variables(block));
}
