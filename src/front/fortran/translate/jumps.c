/* Jumps of every kind. Each first does what the statements that it leaves would have done at their ends. */
#include "front/fortran/translate/procedures.h"

#include "ir/runtime.h"

Stmt *label_new(Translator *t, const char *name)
{
    t->control->has_gotos = true;
    return NEW(Stmt, .kind = STMT_LABEL, .span = t->at.span, .name = name);
}

static Stmt *source_label(Translator *t, int label)
{
    if (!map_has(t->control->labels, GINT_TO_POINTER(label)))
        map_put(t->control->labels, GINT_TO_POINTER(label), label_new(t, arena_format("label_%d", label)));
    return map_get(t->control->labels, GINT_TO_POINTER(label));
}

void place_label(Translator *t, int label)
{
    Stmt *stmt = source_label(t, label);
    stmt->span = t->at.span;
    list_add(t->at.block, stmt);
}

static void leave_frames_within(Translator *t, const Frame *kept)
{
    for (const Frame *frame = t->control->frame; frame != kept; frame = frame->outer) {
        keep_counter(t, frame);
        if (list_length(frame->cleanup))
            list_add_all(t->at.block, block_copy(frame->cleanup, map_new()));
    }
}

static void jump_to_end(Translator *t, Frame *frame)
{
    leave_frames_within(t, frame);
    keep_counter(t, frame);
    if (frame->loop && frame->loop->kind == STMT_LOOP) {
        emit_jump(&t->at, STMT_BREAK, frame->loop);
        return;
    }
    const char *name = frame->source ? frame->source->construct : NULL;
    if (!frame->end)
        frame->end = label_new(t, name ? name : "done");
    emit_jump(&t->at, STMT_GOTO, frame->end);
}

static void jump_to_next_trip(Translator *t, const Frame *frame)
{
    leave_frames_within(t, frame);
    emit_jump(&t->at, STMT_CONTINUE, frame->loop);
}

void emit_goto(Translator *t, int label)
{
    Map *holders = t->control->survey->holders;
    if (!map_has(holders, GINT_TO_POINTER(label))) {
        refuse(t, t->at.span, "jump to the label of an executable statement in this procedure",
               "there is no label %d to jump to", label);
        return;
    }
    const List *around = map_get(holders, GINT_TO_POINTER(label));
    const Frame *kept = t->control->frame;
    while (kept->source && !list_has(around, kept->source))
        kept = kept->outer;
    leave_frames_within(t, kept);
    emit_jump(&t->at, STMT_GOTO, source_label(t, label));
}

void emit_goto_if(Translator *t, Expr *condition, int label)
{
    Builder outer = t->at;
    t->at = inside(emit_if(&outer, condition));
    emit_goto(t, label);
    t->at = outer;
}

static Expr *compared_with(Op op, const Expr *value, int number)
{
    return expr_binary(op, expr_copy(value),
                       expr_number(type_is_floating(value->type) ? value->type : &type_int, number));
}

static Expr *tested_value(Translator *t, const Node *node)
{
    Expr *value = translate_integer(t, node);
    return value->kind == EXPR_VAR ? value : emit_snapshot(&t->at, "tested", value);
}

static int label_at(const Statement *statement, int index)
{
    return (int)((const Node *)list_at(statement->items, index))->integer;
}

static void translate_arithmetic_if(Translator *t, const Statement *statement)
{
    int below = label_at(statement, 0), zero = label_at(statement, 1), above = label_at(statement, 2);
    bool is_three_way = below != zero && zero != above && below != above;
    const Expr *value = is_three_way ? tested_value(t, statement->a) : translate_integer(t, statement->a);
    if (below != above)
        emit_goto_if(t, compared_with(below == zero ? OP_LE : OP_LT, value, 0), below);
    if (zero != below && zero != above)
        emit_goto_if(t, compared_with(OP_EQ, value, 0), zero);
    emit_goto(t, above);
}

static void translate_assigned_goto(Translator *t, const Statement *statement)
{
    const Survey *survey = t->control->survey;
    const Expr *value = tested_value(t, statement->a);
    List *labels = list_new();
    FOR_EACH (const Node, item, statement->items)
        list_add_once(labels, GINT_TO_POINTER(item->integer));
    FOR_EACH (void, label, list_length(statement->items) ? NULL : survey->assigned)
        if (map_has(survey->holders, label))
            list_add(labels, label);
    FOR_EACH (void, label, labels) {
        if (label == list_last(labels))
            emit_goto(t, GPOINTER_TO_INT(label));
        else
            emit_goto_if(t, compared_with(OP_EQ, value, GPOINTER_TO_INT(label)), GPOINTER_TO_INT(label));
    }
    if (!list_length(labels))
        emit_failure(&t->at, "no label has been assigned");
}

static void translate_return(Translator *t, const Statement *statement)
{
    Control *control = t->control;
    Frame *procedure = control->frame;
    while (procedure->outer)
        procedure = procedure->outer;
    bool has_alternatives = list_length(control->signature->procedure->interface.alternate_returns);
    Expr *choice =
        statement->a && has_alternatives ? expr_convert(&type_int, translate_integer(t, statement->a)) : NULL;
    if (list_length(procedure->cleanup)) {
        if (choice)
            emit_assign(&t->at, expr_var(control->alternative), choice);
        jump_to_end(t, procedure);
        return;
    }
    if (choice)
        choice = emit_snapshot(&t->at, "alternative", choice);
    leave_frames_within(t, procedure);
    Expr *value = choice ? choice : returned_value(t);
    emit(&t->at, STMT_RETURN)->value = value;
}

static Frame *named_frame(Translator *t, const Statement *jump)
{
    for (Frame *frame = t->control->frame->outer; frame->source; frame = frame->outer) {
        bool is_named =
            jump->name ? g_strcmp0(frame->source->construct, jump->name) == 0 : frame->loop != NULL;
        if (is_named && frame->source->kind != STATEMENT_CASE &&
            (frame->loop || jump->kind == STATEMENT_EXIT))
            return frame;
    }
    refuse(t, jump->span, "name a construct that encloses it",
           "this %s is in no construct that it could leave", jump->kind == STATEMENT_EXIT ? "EXIT" : "CYCLE");
    return NULL;
}

static void translate_exit_or_cycle(Translator *t, const Statement *statement)
{
    Frame *frame = named_frame(t, statement);
    if (frame && statement->kind == STATEMENT_EXIT)
        jump_to_end(t, frame);
    else if (frame)
        jump_to_next_trip(t, frame);
}

static void translate_computed_goto(Translator *t, const Statement *statement)
{
    const Expr *value = tested_value(t, statement->a);
    FOR_EACH (const Node, item, statement->items)
        emit_goto_if(t, compared_with(OP_EQ, value, item_index + 1), (int)item->integer);
}

void translate_jump(Translator *t, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_EXIT:
    case STATEMENT_CYCLE:
        translate_exit_or_cycle(t, statement);
        break;
    case STATEMENT_GOTO:
        emit_goto(t, (int)statement->a->integer);
        break;
    case STATEMENT_COMPUTED_GOTO:
        translate_computed_goto(t, statement);
        break;
    case STATEMENT_ARITHMETIC_IF:
        translate_arithmetic_if(t, statement);
        break;
    case STATEMENT_ASSIGNED_GOTO:
        translate_assigned_goto(t, statement);
        break;
    case STATEMENT_ASSIGN_LABEL:
        emit_assign(&t->at, translate_place(t, statement->a), expr_integer(&type_int, statement->b->integer));
        break;
    default:
        translate_return(t, statement);
    }
}
