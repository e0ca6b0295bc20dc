#include "analysis/state.h"

#include "analysis/library.h"

static void note_mention(Expr **slot, void *context)
{
    const Mentions *mentions = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_FUNCTION && map_add(mentions->seen, expr->function))
        list_add(mentions->functions, expr->function);
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL && map_add(mentions->seen, expr->var))
        list_add(mentions->globals, expr->var);
}

/* Whoever gets this pointer may write through it. */
static void note_lent(const Mentions *mentions, const Expr *pointer)
{
    if (pointer && pointer->kind == EXPR_FIELD && type_is_pointer(pointer->type))
        map_add(mentions->written, pointer->field);
    for (int i = 0;
         pointer && (expr_is_op(pointer, OP_CONVERT) || expr_is_op(pointer, OP_SELECT)) && i < pointer->count;
         i++)
        note_lent(mentions, pointer->operands[i]);
}

static void note_written(const Mentions *mentions, const Expr *place)
{
    const Var *var = place_variable(place);
    if (var && var->kind == VAR_GLOBAL && !type_is_const(var->type))
        map_add(mentions->written, var);
    if (!var)
        note_lent(mentions, *place_pointer(place));
}

static void note_escape(Expr **slot, void *mentions)
{
    if ((*slot)->kind == EXPR_ADDRESS)
        note_written(mentions, (*slot)->operands[0]);
}

static bool is_read_only(const Type *destination)
{
    return destination && type_is_pointer(destination) && type_is_const(destination->element);
}

/* An address counts as a write, unless it goes straight into a pointer to const. */
static void note_passed(Mentions *mentions, Expr *value, const Type *destination)
{
    if (is_read_only(destination))
        return;
    expr_walk(&value, note_escape, mentions);
    note_lent(mentions, value);
}

static void note_writes(Mentions *mentions, const Stmt *stmt)
{
    if (stmt->target)
        note_written(mentions, stmt->target);
    if (!stmt->body)
        note_passed(mentions, stmt->value, stmt->target ? stmt->target->type : NULL);
    FOR_EACH (Expr, argument, stmt->kind == STMT_CALL ? stmt->arguments : NULL)
        note_passed(mentions, argument, list_at(stmt->value->type->element->parameters, argument_index));
}

/* An address in a member of a global's initial value, such as a table's coefficients, is written through only
 * if that member is somewhere, or if the global itself is at large. */
static void note_initial(Mentions *mentions, const Var *global, Expr *initial, const Field *member)
{
    const Record *record = initial->type->record;
    for (int i = 0; initial->kind == EXPR_AGGREGATE && i < initial->count; i++)
        note_initial(mentions, global, initial->operands[i],
                     record && !record->is_union ? list_at(record->fields, i) : NULL);
    if (initial->kind != EXPR_AGGREGATE &&
        (!member || map_has(mentions->written, member) || map_has(mentions->written, global)))
        note_passed(mentions, initial, member ? member->type : NULL);
}

Mentions mentions_from(const List *functions, const List *globals, const List *opaque)
{
    Mentions mentions = {list_copy(functions), list_copy(globals), map_new(), map_new()};
    FOR_EACH (void, root, functions)
        map_add(mentions.seen, root);
    FOR_EACH (void, root, globals)
        map_add(mentions.seen, root);
    for (int f = 0, g = 0; f < list_length(mentions.functions) || g < list_length(mentions.globals);) {
        const Function *function = list_at(mentions.functions, f);
        Var *global = function ? NULL : list_at(mentions.globals, g++);
        f += function != NULL;
        FOR_EACH_STMT (stmt, function && !list_has(opaque, function) ? function->body : NULL) {
            stmt_walk(stmt, note_mention, &mentions);
            note_writes(&mentions, stmt);
        }
        if (global)
            expr_walk(&global->initial, note_mention, &mentions);
    }
    for (int before = -1; before != map_size(mentions.written);) {
        before = map_size(mentions.written);
        FOR_EACH (Var, global, mentions.globals)
            if (global->initial && type_contains(global->type, type_is_pointer))
                note_initial(&mentions, global, global->initial, NULL);
    }
    return mentions;
}

typedef struct {
    Map *mentioners; /* function or global to the List of those that mention it */
    List *pending;
    const void *current;
} Index;

static void index_mention(Expr **slot, void *context)
{
    const Index *index = context;
    Expr *expr = *slot;
    if (expr->kind != EXPR_FUNCTION && (expr->kind != EXPR_VAR || expr->var->kind != VAR_GLOBAL))
        return;
    List *mentioners =
        map_list(index->mentioners, expr->kind == EXPR_VAR ? (void *)expr->var : expr->function);
    if (!list_length(mentioners))
        list_add(index->pending, expr);
    if (list_last(mentioners) != index->current)
        list_add(mentioners, index->current);
}

/* Who mentions what, among all that a head of the source reaches. */
static Map *mentioners_under(const Function *head)
{
    Map *mentioners = map_cache(head);
    if (map_size(mentioners))
        return mentioners;
    g_autoptr(List) pending = list_on_heap();
    Index index = {mentioners, pending, head};
    block_walk(head->body, index_mention, &index);
    FOR_EACH (Expr, mention, pending) {
        index.current = mention->kind == EXPR_VAR ? (void *)mention->var : mention->function;
        if (mention->kind == EXPR_VAR)
            expr_walk(&mention->var->initial, index_mention, &index);
        else
            block_walk(mention->function->body, index_mention, &index);
    }
    return mentioners;
}

typedef struct {
    const Var *var;
    Map *leads; /* the set of it, and of the functions and globals that mention it at any distance */
} Sought;

static void add_leads(Map *leads, Map *mentioners, const void *thing)
{
    const List *direct = map_add(leads, thing) ? map_get(mentioners, thing) : NULL;
    FOR_EACH (void, mentioner, direct)
        add_leads(leads, mentioners, mentioner);
}

static bool is_lead(const Expr *node, const void *sought)
{
    Map *leads = ((const Sought *)sought)->leads;
    return node->kind == EXPR_VAR ? map_has(leads, node->var)
                                  : node->kind == EXPR_FUNCTION && map_has(leads, node->function);
}

static bool reads_nothing_of(const Expr *value, const Sought *global)
{
    return !expr_any(value, is_lead, global);
}

static bool may_use(const Stmt *stmt, const Sought *global)
{
    bool is_used = false;
    FOR_EACH_EXPR (expr, stmt)
        is_used = is_used || !reads_nothing_of(expr, global);
    for (int part = 0; part < 2; part++)
        FOR_EACH (Stmt, inner, part ? stmt->other : stmt->body)
            is_used = is_used || may_use(inner, global);
    return is_used;
}

/* `for (i = 0; i < length; i++) place[i] = ...`, however the loop is written in the IR. */
static const Var *counter_over(const Stmt *previous, const Stmt *loop, long length)
{
    if (loop->kind == STMT_FOR)
        return expr_is_number(loop->value, 0) && expr_is_number(loop->limit, (long double)length) ? loop->var
                                                                                                  : NULL;
    const Stmt *step = list_length(loop->other) == 1 ? list_at(loop->other, 0) : NULL;
    Var *counter = step && previous && previous->kind == STMT_ASSIGN ? stmt_assigned(previous) : NULL;
    if (!counter || !expr_is_number(previous->value, 0) || !loop->value || stmt_assigned(step) != counter ||
        step->kind != STMT_ASSIGN)
        return NULL;
    bool is_whole =
        expr_equal(loop->value, expr_binary(OP_LT, expr_var(counter), expr_integer(counter->type, length)));
    return is_whole && expr_equal(step->value, expr_plus(expr_var(counter), 1)) ? counter : NULL;
}

typedef enum { USE_NONE, USE_SET, USE_OTHER } FirstUse;

static bool may_jump(const Stmt *stmt)
{
    Map *inner = map_new();
    FOR_EACH_STMT (nested, list_of((void *)stmt)) {
        map_add(inner, nested);
        if (nested->kind == STMT_RETURN || (nested->construct && !map_has(inner, nested->construct)))
            return true;
    }
    return false;
}

enum { DEEPEST_CALL = 8 };

/* How a block first uses `place`, which is all or a row of `global`. */
static FirstUse first_use(const Block *block, const Expr *place, const Sought *global, int depth)
{
    FOR_EACH (Stmt, stmt, block) {
        if (!may_use(stmt, global)) {
            if (depth > 0 && may_jump(stmt))
                return stmt->kind == STMT_RETURN ? USE_NONE : USE_OTHER;
            continue;
        }
        if (stmt->kind == STMT_ASSIGN)
            return expr_equal(stmt->target, place) && reads_nothing_of(stmt->value, global) ? USE_SET
                                                                                            : USE_OTHER;
        const Expr *bytes = list_last(stmt->arguments);
        const Expr *start = bytes ? expr_uncast(list_at(stmt->arguments, 0)) : NULL;
        if (start && (stmt_call_kind(stmt) == CALL_FILL || stmt_call_kind(stmt) == CALL_COPY))
            return start->kind == EXPR_ADDRESS && place_variable(start->operands[0]) == global->var &&
                           bytes->kind == EXPR_SIZEOF &&
                           type_bytes(bytes->measured) == type_bytes(global->var->type)
                       ? USE_SET
                       : USE_OTHER;
        bool is_passed = false;
        FOR_EACH (Expr, argument, stmt->arguments)
            is_passed |= !reads_nothing_of(argument, global);
        if (stmt_call_kind(stmt) == CALL_DEFINED && !is_passed && depth < DEEPEST_CALL)
            return first_use(stmt_callee(stmt)->body, place, global, depth + 1) == USE_SET ? USE_SET
                                                                                           : USE_OTHER;
        if (stmt->kind == STMT_BLOCK)
            return first_use(stmt->body, place, global, depth + 1) == USE_SET ? USE_SET : USE_OTHER;
        const Var *counter = stmt_is_loop(stmt) && place->type->kind == TYPE_ARRAY
                                 ? counter_over(list_at(block, stmt_index - 1), stmt, place->type->length)
                                 : NULL;
        bool is_left = false;
        FOR_EACH_STMT (inner, stmt->body)
            is_left |= inner->construct == stmt || (counter && stmt_assigned(inner) == counter);
        if (!counter || is_left)
            return USE_OTHER;
        /* Only the first statement to use it sets the element, so no other may use it at all. */
        int users = 0;
        FOR_EACH (Stmt, inner, stmt->body)
            users += may_use(inner, global);
        return users == 1 ? first_use(stmt->body, expr_element(expr_copy(place), expr_var((Var *)counter)),
                                      global, depth + 1)
                          : USE_OTHER;
    }
    return USE_NONE;
}

static FirstUse first_use_by(const Function *head, const Var *global)
{
    Pool *outer = scratch_open();
    Sought sought = {global, map_new()};
    add_leads(sought.leads, mentioners_under(head), global);
    FirstUse use = first_use(head->body, expr_var((Var *)global), &sought, 0);
    scratch_close(outer);
    return use;
}

bool is_set_before_use(const Function *head, const Var *global)
{
    return first_use_by(head, global) == USE_SET;
}

bool ignores_entry_value(const Function *head, const Var *global)
{
    return first_use_by(head, global) != USE_OTHER;
}
