/* Puts what is known of a variable or a member in the place of its uses, and folds what results:
 *
 *     p = &v.start;  t = i + 1;  r = &(*p)[t];  *r = 0;          v.start[i + 1] = 0;
 *
 * One walk labels each register with its latest definition. That may be used for as long as the registers in
 * it keep their labels, and no write in the log since then may overlap what it loads. A loop's writes are
 * logged on entry. Nothing that is learnt inside a construct outlasts it. Dead definitions are left behind.
 */
#include "analysis/library.h"
#include "front/c/dissolve/dissolver.h"

enum { SMALL_ADDRESS = 6, LARGEST_REPEATED = 32, LARGEST_MOVED = 120, MOST_STORES = 96 };

/* What a register or a member was last set to. */
typedef struct {
    Value label;       /* of a register */
    const Expr *place; /* or else the member */
    const Expr *value; /* NULL if it is not known */
    const Stmt *loop;  /* the innermost around the assignment */
    int checked;       /* how much of the log is known to leave it alone */
} Definition;

typedef struct {
    Usage usage;
    List *log;      /* of Access */
    List *stores;   /* of Definition: those of members that run before this point on every path */
    List *labelled; /* of Var */
    const Stmt *loop;
    bool keeps_loads; /* in their own variables */
    bool has_changed;
} Walk;

static Definition *define(const Walk *walk, Var *var, const Expr *value)
{
    if (!is_register(&walk->usage, var))
        return NULL;
    Definition *definition =
        SCRATCH(Definition, {VALUE_MERGED, var}, NULL, value, walk->loop, list_length(walk->log));
    var->current = &definition->label;
    list_add(walk->labelled, var);
    return definition;
}

static bool is_outdated(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR && node->value != node->var->current;
}

typedef struct {
    const Walk *walk;
    int first;
    bool is_moved, is_spoilt;
} Check;

static void check_load(Expr **slot, void *context)
{
    Check *check = context;
    if ((*slot)->value)
        return;
    Access load = access_of(&check->walk->usage, *slot);
    check->is_spoilt |= ((*slot)->type->qualifiers & QUALIFIER_VOLATILE) != 0;
    for (int i = check->first; i < list_length(check->walk->log) && !check->is_spoilt; i++) {
        const Access *write = list_at(check->walk->log, i);
        check->is_spoilt = accesses_overlap(&check->walk->usage, &load, write) ||
                           (write->is_release && load.is_indirect && check->is_moved);
    }
}

static bool still_holds(const Walk *walk, Definition *definition)
{
    if (!definition->value || expr_any(definition->value, is_outdated, NULL))
        return false;
    Check check = {walk, definition->checked, !definition->place, false};
    expr_walk_reads((Expr **)(definition->place ? &definition->place : &definition->value), check_load,
                    &check);
    if (!check.is_spoilt)
        definition->checked = list_length(walk->log);
    return !check.is_spoilt;
}

static bool is_local_address(const Expr *pointer)
{
    pointer = expr_uncast(pointer);
    if (expr_is_op(pointer, OP_SELECT))
        return is_local_address(pointer->operands[1]) || is_local_address(pointer->operands[2]);
    const Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
    if (place && place_pointer(place))
        return is_local_address(*place_pointer(place));
    return place && place_variable(place)->kind != VAR_GLOBAL;
}

static bool is_address(const Expr *pointer)
{
    const Expr *bare = expr_uncast(pointer);
    if (expr_is_op(bare, OP_SELECT))
        return is_address(bare->operands[1]) && is_address(bare->operands[2]);
    /* A block from malloc gets one variable of its proper type. */
    return type_is_pointer(bare->type) && (bare->kind == EXPR_ADDRESS || bare->kind == EXPR_FUNCTION ||
                                           (bare != pointer && bare->type->element->kind != TYPE_VOID));
}

/* Two copies of a string need not have one address. */
static bool is_string(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_STRING;
}

static bool is_atom(const Expr *value)
{
    if (expr_is_op(value, OP_CONVERT) && type_is_integral(value->type))
        value = value->operands[0];
    return value->kind == EXPR_VAR ? value->value && !type_is_floating(value->type) : value->count == 0;
}

static bool is_used_once(const Walk *walk, const Var *var)
{
    return is_generated(var) && map_count(walk->usage.reads, var, 0) == 1;
}

/* A user's variables of real numbers stay, so that the output reads like the source. */
static bool is_worth_replacing(const Walk *walk, const Var *var, const Definition *definition)
{
    const Expr *value = definition->value;
    bool is_here = definition->loop == walk->loop;
    bool is_only_use = is_here && is_used_once(walk, var);
    if (expr_any(value, is_string, NULL))
        return is_only_use && value->kind == EXPR_STRING;
    if (is_atom(value) && !type_is_floating(var->type))
        return value->count == 0 || is_generated(var);
    if (value->count == 0 && (value->kind != EXPR_VAR || value->value))
        return is_generated(var);
    /* The analyses follow a block that is carved into several types by the variables that lead into it. */
    if (!is_generated(var) && expr_is_op(value, OP_CONVERT) && type_is_pointer(value->type) &&
        type_is_scalar(value->type->element))
        return false;
    int size = expr_size(value);
    if (is_local_address(value))
        return size <= LARGEST_MOVED;
    if (walk->keeps_loads && reads_memory(value))
        return false;
    if (is_address(value) && size <= (is_generated(var) ? LARGEST_REPEATED : SMALL_ADDRESS) &&
        (is_here || !reads_memory(value)))
        return true;
    return is_only_use && size <= LARGEST_MOVED;
}

static Expr *read_variable(Walk *walk, Var *var)
{
    Definition *definition = (Definition *)var->current;
    if (definition && definition->value && is_worth_replacing(walk, var, definition) &&
        still_holds(walk, definition)) {
        walk->has_changed = true;
        return expr_copy(definition->value);
    }
    Expr *read = expr_var(var);
    read->value = var->current;
    return read;
}

static const Expr *pointer_origin(const Expr *pointer, void *walk)
{
    Definition *definition = pointer->kind == EXPR_VAR ? (Definition *)pointer->value : NULL;
    return definition && still_holds(walk, definition) && !reads_memory(definition->value) &&
                   !expr_any(definition->value, is_string, NULL)
               ? definition->value
               : NULL;
}

static Expr *visit_value(Walk *walk, Expr *expr);

static Expr *visit_place(Walk *walk, Expr *place)
{
    if (place->kind == EXPR_VAR)
        return expr_var(place->var);
    Expr *outer = place->operands[0];
    if (place->kind == EXPR_FIELD)
        return expr_field(visit_place(walk, outer), place->field);
    outer = type_is_pointer(outer->type) ? visit_value(walk, outer) : visit_place(walk, outer);
    return fold_element(outer, visit_value(walk, place->operands[1]), place->is_dereference);
}

/* A copy of a place, reached through another pointer. */
static Expr *rebased(const Expr *place, Expr *pointer)
{
    const Expr *outer = place->operands[0];
    Expr *base = type_is_pointer(outer->type) ? pointer : rebased(outer, pointer);
    return place->kind == EXPR_FIELD
               ? expr_field(base, place->field)
               : fold_element(base, expr_copy(place->operands[1]), place->is_dereference);
}

static Expr *load(Walk *walk, Expr *place)
{
    Expr **pointer = place_pointer(place);
    /* Only a store needs `const` cast away. */
    if (pointer && expr_is_op(*pointer, OP_CONVERT) &&
        type_same((*pointer)->type, (*pointer)->operands[0]->type) &&
        !(place->type->qualifiers & QUALIFIER_VOLATILE) && !type_is_pointer((*pointer)->type->element))
        return load(walk, rebased(place, (*pointer)->operands[0]));
    if (pointer && type_is_scalar(place->type) && expr_is_op(*pointer, OP_SELECT)) {
        Expr **arms = (*pointer)->operands;
        walk->has_changed = true;
        return expr_op(OP_SELECT, place->type, arms[0], load(walk, rebased(place, arms[1])),
                       load(walk, rebased(place, arms[2])));
    }
    int count = type_is_floating(place->type) ? 0 : list_length(walk->stores);
    for (int i = count - 1; i >= MAX(count - MOST_STORES, 0); i--) {
        Definition *store = list_at(walk->stores, i);
        if (!expr_identical(store->place, place))
            continue;
        if (!still_holds(walk, store))
            break;
        walk->has_changed = true;
        return expr_copy(store->value);
    }
    return place;
}

static Expr *visit_value(Walk *walk, Expr *expr)
{
    if (expr->kind == EXPR_VAR && expr->var->current)
        return read_variable(walk, expr->var);
    if (expr_is_place(expr))
        return load(walk, visit_place(walk, expr));
    if (expr->kind == EXPR_ADDRESS)
        return expr_address(visit_place(walk, expr->operands[0]));
    if (expr->kind != EXPR_OP)
        return expr;
    for (int i = 0; i < expr->count; i++)
        expr->operands[i] = visit_value(walk, expr->operands[i]);
    bool is_pair = type_is_data_pointer(expr->operands[0]->type) &&
                   (expr->op == OP_DISTANCE || op_info(expr->op)->form == FORM_COMPARISON);
    Expr *folded = is_pair ? fold_pointer_pair(expr, pointer_origin, walk) : NULL;
    walk->has_changed |= folded != NULL;
    return folded ? folded : fold_operation(expr);
}

/* Gives what an address of a local loads a register, so that no later store keeps the local in memory. */
static void settle_address(Walk *walk, Builder *at, Expr *address)
{
    bool is_choice = expr_is_op(address, OP_SELECT);
    for (int i = 0; i < (is_choice ? 1 : address->count); i++) {
        Expr **operand = &address->operands[i];
        bool is_number = is_choice || (address->kind == EXPR_ELEMENT && i == 1);
        if (!is_number) {
            settle_address(walk, at, *operand);
        } else if (reads_memory(*operand)) {
            Var *var = emit_let(at, is_choice ? "holds" : "index", *operand);
            define(walk, var, NULL);
            *operand = read_variable(walk, var);
        }
    }
}

static bool is_empty(const Type *type)
{
    FOR_EACH (Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL)
        if (!is_empty(field->type))
            return false;
    return type->kind == TYPE_RECORD;
}

/* After `x = temporary`, the temporary can be the user's variable. So it can for a pointer in an object. */
static void pass_name(const Walk *walk, const Expr *target, const Expr *value)
{
    Var *source = value->kind == EXPR_VAR && value->value ? value->var : NULL;
    Var *var = place_variable(target);
    if (!source || !is_generated(source) || !var || is_generated(var) || var->kind != VAR_LOCAL ||
        var->is_rounded)
        return;
    bool is_set_once = target->kind == EXPR_VAR && map_count(walk->usage.assignments, var, 0) == 1;
    if (!is_set_once && !type_is_pointer(source->type))
        return;
    source->name = member_name(target);
    source->span = var->span;
    if (is_set_once)
        var->span = (Span){0};
}

/* Notes that a place in memory holds this value for now. */
static void remember(const Walk *walk, const Expr *place, const Expr *value)
{
    bool is_odd = place->kind == EXPR_FIELD
                      ? place->field->bits
                      : place->kind == EXPR_VAR && map_has(walk->usage.shared, place->var);
    if (!is_odd && type_is_scalar(place->type) && !type_is_floating(place->type) &&
        !place_reads_memory(place) && !reads_memory(value) && !expr_any(value, is_string, NULL) &&
        expr_size(value) <= LARGEST_REPEATED)
        list_add(walk->stores,
                 SCRATCH(Definition, .place = place, .value = value, .checked = list_length(walk->log)));
}

/* False if it does nothing. */
static bool visit_assignment(Walk *walk, Builder *at, Stmt *stmt)
{
    if (is_empty(stmt->target->type))
        return false;
    Var *var = stmt_assigned(stmt) && stmt->target->var->current ? stmt->target->var : NULL;
    walk->keeps_loads = var && is_local_address(stmt->value);
    stmt->value = visit_value(walk, stmt->value);
    walk->keeps_loads = false;
    stmt->target = visit_place(walk, stmt->target);
    pass_name(walk, stmt->target, stmt->value);
    if (!var) {
        add_writes(&walk->usage, stmt, walk->log);
        if (stmt->target->kind != EXPR_ELEMENT)
            remember(walk, stmt->target, stmt->value);
        return true;
    }
    if (is_local_address(stmt->value))
        settle_address(walk, at, stmt->value);
    define(walk, var, stmt->value);
    stmt->target->value = var->current;
    if (expr_is_place(stmt->value) && !stmt->value->value && !is_used_once(walk, var))
        remember(walk, stmt->value, stmt->target);
    return true;
}

static void visit_call(Walk *walk, Stmt *call)
{
    call->value = visit_value(walk, call->value);
    FOR_EACH (Expr, argument, call->arguments) {
        const Type *type = argument->type;
        Expr *value = visit_value(walk, argument);
        /* A format tells `long` from `long long`, though the IR does not. */
        bool is_respelt = argument_index >= list_length(call->value->type->element->parameters) &&
                          type_is_integral(type) && g_strcmp0(type->spelling, value->type->spelling) != 0;
        call->arguments->pdata[argument_index] =
            is_respelt ? expr_op(OP_CONVERT, type, value, NULL, NULL) : value;
    }
    add_writes(&walk->usage, call, walk->log);
    if (call->target) {
        call->target = expr_var(call->target->var);
        define(walk, call->target->var, NULL);
    }
}

static void visit_statements(Walk *walk, Builder *at, const Block *block);

static void visit_block(Walk *walk, Block *block)
{
    if (!list_length(block))
        return;
    int stores = list_length(walk->stores);
    Builder at = {list_new()};
    visit_statements(walk, &at, block);
    list_replace(block, at.block);
    list_truncate(walk->stores, stores);
}

static void forget(const Walk *walk, const List *vars)
{
    FOR_EACH (Var, var, vars)
        define(walk, var, NULL);
}

static void visit_branches(Walk *walk, const Stmt *branch)
{
    const List *assigned = assigned_variables(branch);
    List *labels = list_new();
    FOR_EACH (Var, var, assigned)
        list_add(labels, var->current);
    for (int part = 0; part < 2; part++) {
        Block *block = part ? branch->other : branch->body;
        int first = list_length(walk->log);
        FOR_EACH (Var, var, assigned)
            var->current = list_at(labels, var_index);
        visit_block(walk, block);
        for (int i = is_dead_end(block) ? first : G_MAXINT; i < list_length(walk->log); i++)
            *(Access *)list_at(walk->log, i) = (Access){.is_indirect = true};
    }
    forget(walk, assigned);
}

/* A loop, or a block that may be left. */
static void visit_construct(Walk *walk, Stmt *stmt)
{
    const List *assigned = assigned_variables(stmt);
    const Stmt *outer = walk->loop;
    if (stmt_is_loop(stmt) || stmt->directive) {
        walk->loop = stmt;
        forget(walk, assigned);
        add_writes(&walk->usage, stmt, walk->log);
    }
    if (stmt->value)
        stmt->value = visit_value(walk, stmt->value);
    if (stmt->kind == STMT_FOR) {
        stmt->limit = visit_value(walk, stmt->limit);
        define(walk, stmt->var, NULL);
    } else if (stmt->value) {
        stmt->value = fold_condition(stmt->value);
    }
    visit_block(walk, stmt->body);
    forget(walk, assigned);
    visit_block(walk, stmt->other);
    forget(walk, stmt->other ? assigned : NULL);
    if (stmt->directive)
        add_writes(&walk->usage, stmt, walk->log);
    walk->loop = outer;
}

/* False if the statement is gone, or has given way to others at `at`. */
static bool visit_statement(Walk *walk, Builder *at, Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return visit_assignment(walk, at, stmt);
    case STMT_CALL:
        visit_call(walk, stmt);
        return stmt_call_kind(stmt) != CALL_FREE || !expr_is_number(call_argument(stmt, 0), 0);
    case STMT_IF:
        stmt->value = fold_condition(visit_value(walk, stmt->value));
        if (stmt->value->kind == EXPR_INTEGER) {
            visit_statements(walk, at, stmt->value->integer ? stmt->body : stmt->other);
            return false;
        }
        visit_branches(walk, stmt);
        return true;
    case STMT_LOOP:
    case STMT_FOR:
    case STMT_BLOCK:
        visit_construct(walk, stmt);
        return true;
    default:
        if (stmt->value)
            stmt->value = visit_value(walk, stmt->value);
        /* A constructor's stores to a constant object are about to be made by name. */
        if (stmt->var && !(type_innermost(stmt->var->type)->qualifiers & QUALIFIER_VOLATILE))
            stmt->var->type = type_unqualified(stmt->var->type);
        if (stmt->var)
            define(walk, stmt->var, NULL);
        return true;
    }
}

static void visit_statements(Walk *walk, Builder *at, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        if (block_never_ends(at->block))
            return;
        at->span = stmt->span;
        if (visit_statement(walk, at, stmt))
            list_add(at->block, stmt);
        else
            walk->has_changed = true;
    }
}

bool propagate_values(Function *function, Map *summaries)
{
    Walk walk = {usage_in(function, summaries), list_new(), list_new(), list_new()};
    forget(&walk, function->parameters);
    visit_block(&walk, function->body);
    FOR_EACH (Var, var, walk.labelled)
        var->current = NULL;
    return walk.has_changed;
}
