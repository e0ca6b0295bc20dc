/* Keeps the order of evaluation while effects move out of expressions.
 *
 * Operands are lowered from left to right. An effect is emitted at once, and what is pure is evaluated later,
 * by the statement that uses it. So an operand is saved, after the fact, if a later one emitted something
 * that could change it:
 *
 *     y = x[0] * shift(x);     x_before = x[0];  shift_result = shift(x);  y = x_before * shift_result;
 *
 * A postfix increment of a variable that no pointer reaches instead waits for the next sequence point.
 */
#include "front/c/reader.h"

Var *declare_temporary(Reader *reader, const char *name, const Type *type)
{
    Var *var = var_new(name, type_unqualified(type));
    map_add(reader->temporaries, var);
    emit_declare(&reader->frame.at, var);
    return var;
}

Expr *save_value(Reader *reader, const char *name, Expr *value)
{
    Var *var = declare_temporary(reader, name, value->type);
    emit_assign(&reader->frame.at, expr_var(var), value);
    return expr_var(var);
}

const char *earlier_name(const Expr *value)
{
    while (value->kind == EXPR_ELEMENT || expr_is_op(value, OP_CONVERT))
        value = value->operands[0];
    if (value->kind == EXPR_FIELD && value->field->name)
        return arena_format("%s_before", value->field->name);
    return value->kind == EXPR_VAR ? arena_format("%s_before", value->var->name) : "operand";
}

int next_statement(const Reader *reader)
{
    return list_length(reader->frame.at.block);
}

Block *divert(Reader *reader, Block *block)
{
    Block *previous = reader->frame.at.block;
    reader->frame.at.block = block;
    return previous;
}

bool is_exposed(Reader *reader, const Var *var)
{
    return var->kind == VAR_GLOBAL || map_has(reader->exposed, var) ||
           var->type->qualifiers & QUALIFIER_VOLATILE;
}

typedef struct {
    Reader *reader;
    const Type *stored; /* NULL if anything may be */
    bool is_found;
} Search;

static void find_memory(Expr **read, void *context)
{
    Search *search = context;
    const Var *var = place_variable(*read);
    bool is_stream = var && var->is_library && type_is_pointer(var->type);
    if (var && (!is_exposed(search->reader, var) || type_is_const(var->type) || is_stream))
        return;
    /* C lets no store of a floating value change a pointer or an int. */
    const Type *type = (*read)->type;
    search->is_found |= !search->stored || !type_is_floating(search->stored) || !type_is_scalar(type) ||
                        type_is_floating(type) || type->bytes == 1;
}

static bool reads_memory(Reader *reader, Expr *value, const Type *stored)
{
    Search search = {reader, stored, false};
    expr_walk_reads(&value, find_memory, &search);
    return search.is_found;
}

static void find_varying(Expr **read, void *context)
{
    Search *search = context;
    search->is_found |= map_has(search->reader->modified, place_variable(*read));
}

bool is_invariant(Reader *reader, Expr *value)
{
    Search search = {reader, NULL, false};
    expr_walk_reads(&value, find_varying, &search);
    return !search.is_found && !reads_memory(reader, value, NULL);
}

static bool may_write_memory(Reader *reader, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    if (callee && map_has(reader->standard, callee->name) && callee->is_library)
        return false;
    return !callee || !callee->file || map_has(reader->writers, callee);
}

static bool may_change(Reader *reader, const Stmt *stmt, Expr *value)
{
    if (stmt->kind == STMT_CALL && may_write_memory(reader, stmt) && reads_memory(reader, value, NULL))
        return true;
    const Var *var = stmt->target ? place_variable(stmt->target) : NULL;
    /* A temporary is written before any expression can mention it. */
    if (!stmt->target || map_has(reader->temporaries, var))
        return false;
    return var && !is_exposed(reader, var) ? expr_mentions(value, var)
                                           : reads_memory(reader, value, stmt->target->type);
}

static bool any_may_change(Reader *reader, const Block *block, int first, Expr *value)
{
    for (int i = first; i < list_length(block); i++) {
        const Stmt *stmt = list_at(block, i);
        if (may_change(reader, stmt, value) || any_may_change(reader, stmt->body, 0, value) ||
            any_may_change(reader, stmt->other, 0, value))
            return true;
    }
    return false;
}

void keep_value(Reader *reader, int mark, Expr **value)
{
    Block *block = reader->frame.at.block;
    if ((*value)->type->kind == TYPE_OPAQUE || !any_may_change(reader, block, mark, *value))
        return;
    divert(reader, list_new());
    *value = save_value(reader, earlier_name(*value), *value);
    const Block *saving = divert(reader, block);
    FOR_EACH (Stmt, stmt, saving)
        list_insert(block, mark + stmt_index, stmt);
}

void keep_location(Reader *reader, int mark, Expr *place)
{
    if (place->kind == EXPR_VAR)
        return;
    if (place->kind == EXPR_ELEMENT)
        keep_value(reader, mark, &place->operands[1]);
    if (type_is_pointer(place->operands[0]->type))
        keep_value(reader, mark, &place->operands[0]);
    else
        keep_location(reader, mark, place->operands[0]);
}

void cancel_increment(Reader *reader, const Var *var)
{
    FOR_EACH_REVERSED (Stmt, increment, reader->frame.increments)
        if (stmt_assigned(increment) == var)
            list_remove_at(reader->frame.increments, increment_index);
}

/* Emits the waiting increments. `*value`, if there is one, goes on seeing the variables as they were. */
static void reach_sequence_point(Reader *reader, List *outer, Expr **value)
{
    FOR_EACH (Stmt, increment, reader->frame.increments) {
        Var *var = stmt_assigned(increment);
        if (value && *value && expr_mentions(*value, var)) {
            Map *earlier = map_new();
            map_put(earlier, var, save_value(reader, earlier_name(increment->target), expr_var(var)));
            expr_substitute(value, earlier);
        }
        list_add(reader->frame.at.block, increment);
    }
    reader->frame.increments = outer;
}

Expr *lower_sequenced(Reader *reader, const AstNode *node, Var *hint)
{
    List *outer = g_steal_pointer(&reader->frame.increments);
    Expr *value = lower_into(reader, node, hint);
    reach_sequence_point(reader, outer, &value);
    return value;
}

void lower_sequenced_effects(Reader *reader, const AstNode *node)
{
    List *outer = g_steal_pointer(&reader->frame.increments);
    lower_effects(reader, node);
    reach_sequence_point(reader, outer, NULL);
}

void lower_initialisation(Reader *reader, Expr *target, const AstNode *node)
{
    List *outer = g_steal_pointer(&reader->frame.increments);
    if (target->kind == EXPR_VAR)
        assign_variable(reader, target->var, lower_into(reader, node, target->var));
    else
        emit_assign(&reader->frame.at, target, converted(target->type, lower_value(reader, node)));
    reach_sequence_point(reader, outer, NULL);
}
