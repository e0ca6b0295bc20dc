#include "analysis/values.h"

/* The paths that meet at one point, and what each brings for the variables that may differ between them. */
typedef struct {
    const List *vars;
    List **arriving; /* for each variable, its distinct values */
    bool is_reached;
} Junction;

/* A construct that the walk is inside. */
typedef struct Open {
    const Stmt *stmt;
    Junction *after, *step;
    const struct Open *outer;
} Open;

/* Each register's Var.current is its value at the point that the walk has come to. */
typedef struct {
    Values *values;
    const Open *open;
    List *assigned;  /* for each construct in the order of the text, the List of variables that it assigns */
    int constructs;  /* how many of those the walk has come to */
    List *changes;   /* for find_assigned */
    List *used;      /* of Value */
    List *addressed; /* of Var */
    bool is_reached;
    Recent labelled; /* shared expressions */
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

static Var *assigned_shadow(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && stmt->shadow && stmt->shadow->kind == EXPR_VAR ? stmt->shadow->var
                                                                                     : NULL;
}

static void collect_assigned(const Stmt *stmt, unsigned seen, List *vars)
{
    if (stmt->var)
        var_mark(stmt->var, seen);
    if (stmt_assigned(stmt) && var_mark(stmt->target->var, seen))
        list_add(vars, stmt->target->var);
    if (assigned_shadow(stmt) && var_mark(stmt->shadow->var, seen))
        list_add(vars, stmt->shadow->var);
    FOR_EACH (Stmt, inner, stmt->body)
        collect_assigned(inner, seen, vars);
    FOR_EACH (Stmt, inner, stmt->other)
        collect_assigned(inner, seen, vars);
}

List *assigned_variables(const Stmt *stmt)
{
    List *vars = list_new();
    collect_assigned(stmt, mark_new(), vars);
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

static Value *new_value(const Walk *walk, ValueKind kind, Var *var, Stmt *stmt)
{
    var->current = SCRATCH(Value, .kind = kind, .var = var, .stmt = stmt);
    list_add(walk->values->all, var->current);
    return var->current;
}

/* NULL unless it is a register. */
static Value *define(const Walk *walk, ValueKind kind, Var *var, Stmt *stmt)
{
    bool is_register = var->current || (var->kind != VAR_GLOBAL && type_is_scalar(var->type) &&
                                        !(var->type->qualifiers & QUALIFIER_VOLATILE) &&
                                        !map_has(walk->values->in_memory, var));
    return is_register ? new_value(walk, kind, var, stmt) : NULL;
}

static void label_operands(Walk *walk, const Expr *expr);

static inline void label_reads(Walk *walk, Expr *expr)
{
    if (expr->kind == EXPR_VAR) {
        Value *value = expr->value = expr->var->current;
        if (value && !value->is_used) {
            value->is_used = true;
            list_add(walk->used, value);
        }
    } else if (expr->count && (!expr->is_shared || recent_add(&walk->labelled, expr))) {
        label_operands(walk, expr);
    }
}

static void label_operands(Walk *walk, const Expr *expr)
{
    Var *addressed = expr->kind == EXPR_ADDRESS ? place_variable(expr->operands[0]) : NULL;
    if (addressed)
        list_add(walk->addressed, addressed);
    for (int i = 0; i < expr->count; i++)
        label_reads(walk, expr->operands[i]);
}

/* A variable that is assigned whole is labelled by define_target. */
static void label_statement(Walk *walk, const Stmt *stmt)
{
    FOR_EACH_EXPR (expr, stmt)
        if (!stmt_sets_whole(stmt, expr))
            label_reads(walk, expr);
}

static bool is_construct(const Stmt *stmt)
{
    return stmt->kind == STMT_IF || stmt->kind == STMT_LOOP || stmt->kind == STMT_FOR ||
           stmt->kind == STMT_BLOCK;
}

/* In a list of changes, a declaration is NULL and then its variable. */
static void note_changes(List *changes, const Stmt *stmt)
{
    if (stmt->var) {
        list_add(changes, NULL);
        list_add(changes, stmt->var);
    }
    if (stmt_assigned(stmt))
        list_add(changes, stmt_assigned(stmt));
    if (assigned_shadow(stmt))
        list_add(changes, assigned_shadow(stmt));
}

/* Finds assigned_variables for a construct and all those inside it, and leaves its own at the end of
 * `changes` for the one around it, which keeps deep nests linear. */
static void find_assigned(const Walk *walk, const Stmt *construct)
{
    List *changes = walk->changes;
    int first = list_length(changes);
    List *vars = list_new();
    list_add(walk->assigned, vars);
    note_changes(changes, construct);
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, stmt, part ? construct->other : construct->body)
            if (is_construct(stmt))
                find_assigned(walk, stmt);
            else
                note_changes(changes, stmt);
    unsigned seen = mark_new();
    int kept = first;
    for (int i = first; i < list_length(changes); i++)
        if (!changes->pdata[i])
            var_mark(changes->pdata[++i], seen);
        else if (var_mark(changes->pdata[i], seen))
            list_add(vars, changes->pdata[kept++] = changes->pdata[i]);
    list_truncate(changes, kept);
}

static const List *assigned_registers(Walk *walk, const Stmt *construct)
{
    if (walk->constructs == list_length(walk->assigned)) {
        list_truncate(walk->changes, 0);
        find_assigned(walk, construct);
    }
    List *vars = list_at(walk->assigned, walk->constructs++);
    FOR_EACH_REVERSED (Var, var, vars)
        if (!var->current)
            list_remove_at(vars, var_index);
    return vars;
}

static List *arrivals(Junction *junction, int index)
{
    if (!junction->arriving)
        junction->arriving = SCRATCH_ARRAY(List *, list_length(junction->vars));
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
        List *values = arrivals(junction, var_index);
        if (list_last(values) != var->current)
            list_add(values, var->current);
    }
}

/* Goes on from a junction. Even one arriving value is merged, if it was defined inside `stmt`: that way a
 * value is only ever used within the block that defines it. */
static void depart(Walk *walk, Junction *junction, Stmt *stmt)
{
    walk->is_reached = junction->is_reached;
    FOR_EACH (Var, var, junction->vars)
        new_value(walk, VALUE_MERGED, var, stmt)->operands = arrivals(junction, var_index);
}

static void walk_block(Walk *walk, const Block *block);

static void walk_if(Walk *walk, Stmt *stmt)
{
    Junction after = {assigned_registers(walk, stmt)};
    List *before = list_new();
    FOR_EACH (Var, var, after.vars)
        list_add(before, var->current);
    bool was_reached = walk->is_reached;
    walk_block(walk, stmt->body);
    arrive(walk, &after);
    FOR_EACH (Value, value, before)
        value->var->current = value;
    walk->is_reached = was_reached;
    walk_block(walk, stmt->other);
    arrive(walk, &after);
    depart(walk, &after, stmt);
}

static void walk_loop(Walk *walk, Stmt *stmt)
{
    const List *vars = assigned_registers(walk, stmt);
    Junction top = {vars}, step = {vars}, after = {vars};
    Open open = {stmt, &after, &step, walk->open};
    walk->open = &open;
    arrive(walk, &top);
    FOR_EACH (Var, var, vars)
        new_value(walk, VALUE_CARRIED, var, stmt)->operands = arrivals(&top, var_index);
    if (stmt->kind == STMT_FOR)
        define(walk, VALUE_COUNTER, stmt->var, stmt);
    else
        label_statement(walk, stmt);
    if (stmt->value)
        arrive(walk, &after);
    walk_block(walk, stmt->body);
    if (step.is_reached) {
        arrive(walk, &step);
        depart(walk, &step, stmt);
    }
    walk_block(walk, stmt->other);
    arrive(walk, &top);
    depart(walk, &after, stmt);
    walk->open = open.outer;
}

static void walk_scope(Walk *walk, Stmt *stmt)
{
    Junction after = {assigned_registers(walk, stmt)};
    Open open = {stmt, &after, NULL, walk->open};
    walk->open = &open;
    walk_block(walk, stmt->body);
    arrive(walk, &after);
    depart(walk, &after, stmt);
    walk->open = open.outer;
}

static void walk_jump(Walk *walk, const Stmt *jump)
{
    for (const Open *open = walk->open; open; open = open->outer)
        if (open->stmt == jump->construct) {
            arrive(walk, jump->kind == STMT_BREAK ? open->after : open->step);
            break;
        }
    walk->is_reached = false;
}

static void define_target(const Walk *walk, Expr *target, Stmt *stmt)
{
    if (target && target->kind == EXPR_VAR)
        target->value = define(walk, VALUE_ASSIGNED, target->var, stmt);
}

static void walk_statement(Walk *walk, Stmt *stmt)
{
    if (stmt->kind != STMT_LOOP && (stmt->kind != STMT_DECLARE || stmt->value))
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
    case STMT_BLOCK:
        walk_scope(walk, stmt);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        walk_jump(walk, stmt);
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

static void forget_current(const List *values)
{
    FOR_EACH (Value, value, values)
        value->var->current = NULL;
}

/* Registers that are declared outside the block have their values already. NULL if `in_memory` lacked a
 * scalar, which it then has. */
static Values *label_block(const List *parameters, const Block *block, Map *in_memory)
{
    Values *values = SCRATCH(Values, list_new(), map_new(), in_memory);
    g_autoptr(List) assigned = list_on_heap();
    g_autoptr(List) changes = list_on_heap();
    g_autoptr(List) used = list_on_heap();
    g_autoptr(List) addressed = list_on_heap();
    Walk walk = {values,       .assigned = assigned,   .changes = changes,
                 .used = used, .addressed = addressed, .is_reached = true};
    FOR_EACH (Var, parameter, parameters)
        map_put(values->entries, parameter, define(&walk, VALUE_ENTRY, parameter, NULL));
    walk_block(&walk, block);
    mark_operands_used(used);
    bool is_mistaken = false;
    FOR_EACH (Var, var, addressed)
        is_mistaken |= map_add(in_memory, var) && var->current;
    forget_current(values->all);
    return is_mistaken ? NULL : values;
}

Values *values_build(Function *function)
{
    /* Most functions take no scalar's address, and are done in one walk. */
    Map *in_memory = map_new();
    Values *values = NULL;
    while (!values)
        values = label_block(function->parameters, function->body, in_memory);
    return values;
}

static void note_outer(Expr **slot, void *registers)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && expr->value && !expr->var->current) {
        expr->var->current = expr->value;
        list_add(registers, expr->var);
    }
}

Values *values_rebuild_loop(Stmt *loop)
{
    g_autoptr(List) registers = list_on_heap();
    Block *block = list_of(loop);
    block_survey(block, &(Recent){0}, note_outer, registers);
    FOR_EACH_STMT (stmt, block)
        if (stmt->var)
            stmt->var->current = NULL;
    Values *values = label_block(NULL, block, addressed_variables(block));
    FOR_EACH (Var, var, registers)
        var->current = NULL;
    return values;
}
