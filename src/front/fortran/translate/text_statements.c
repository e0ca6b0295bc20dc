/* The statements that become verbatim text, but for input and output. */
#include "front/fortran/translate/text.h"

static void translate_stop(Translator *t, const Statement *statement)
{
    Text *text = text_start(t, in_capitals(statement->name));
    text->has_effects = true;
    say(text, "%s%s", text->name, statement->a ? " " : "");
    say_value(text, statement->a);
    stmt_callee(emit_text(text, NULL))->is_noreturn = !g_str_equal(statement->name, "pause");
}

static void say_intrinsic_argument(Text *text, const Node *node)
{
    if (is_writable(node))
        say_result(text, node, false);
    else
        say_value(text, node);
}

static bool translate_text_call(Translator *t, const Node *call)
{
    bool is_intrinsic = call->kind == NODE_INTRINSIC && !g_str_equal(call->text, "move_alloc");
    if (!is_intrinsic && call->kind != NODE_FOREIGN)
        return false;
    if (is_intrinsic && g_str_has_prefix(call->text, "co_"))
        refuse(t, call->span, "do without coarrays", "%s is not supported", in_capitals(call->text));
    Text *text = text_start(t, "text");
    text->has_effects = true;
    say(text, "CALL ");
    if (is_intrinsic)
        say_intrinsic(text, call, say_intrinsic_argument);
    else
        say_foreign(text, call);
    if (is_intrinsic && g_str_equal(call->text, "rename"))
        link_renaming(text);
    emit_text(text, NULL);
    emit_deliveries(text);
    return true;
}

static bool is_whole(const Node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_COMPONENT;
}

static void check_allocatable(Translator *t, const Node *object)
{
    if (is_whole(object) && object->symbol->is_allocatable && object->type->class == DATA_CHARACTER &&
        object->type->length == LENGTH_COMPUTED)
        refuse(t, object->span, "declare it with CHARACTER(len=:), and give the length in its ALLOCATE",
               "'%s' is an ALLOCATABLE string with a computed length", object->symbol->name);
}

static bool translate_text_assignment(Translator *t, const Node *target, const Node *value)
{
    if (!is_text_type(target->type) && !(value->type && value->type->class == DATA_FOREIGN))
        return false;
    if (target->rank == 0 && !is_text_type(target->type) && target->type->class != DATA_DERIVED) {
        Expr *number = translate_text(t, value, target->type)->place;
        emit_assign(&t->at, translate_place(t, target), number);
        return true;
    }
    check_allocatable(t, target);
    Text *text = text_start(t, "text");
    if (is_whole(target) && target->symbol->is_allocatable && (target->rank == 0 || value->rank > 0))
        say(text, "%s", text_holder(text, translate_holder(t, target)));
    else
        say_target(text, target);
    /* A computed length is held as a deferred one, which assigning to the whole would change. */
    bool keeps_length = is_whole(target) && target->rank == 0 && target->type->class == DATA_CHARACTER &&
                        target->type->length == LENGTH_COMPUTED;
    say(text, "%s = ", keeps_length ? "(:)" : "");
    say_value(text, value);
    emit_text(text, NULL);
    return true;
}

/* An object of an ALLOCATE, without its bounds. */
static const Node *allocated_object(const Node *item)
{
    return item->kind == NODE_SUBSCRIPT ? item->a : item;
}

static bool only_text_allocates(const Node *item)
{
    const DataType *type = allocated_object(item)->type;
    return item->kind == NODE_FOREIGN || type->class == DATA_FOREIGN ||
           (type->class == DATA_CHARACTER && type->length < 0);
}

static void say_allocated(Text *text, const Node *item)
{
    if (item->kind == NODE_FOREIGN) {
        say_foreign(text, item);
        return;
    }
    check_allocatable(text->t, allocated_object(item));
    say(text, "%s", text_holder(text, translate_holder(text->t, allocated_object(item))));
    FOR_EACH (Node, bounds, item->kind == NODE_SUBSCRIPT ? item->items : NULL) {
        say(text, "%s", bounds_index ? ", " : "(");
        say_value(text, bounds);
        say(text, "%s", bounds == list_last(item->items) ? ")" : "");
    }
}

static void emit_allocation_text(Translator *t, const Statement *statement, const List *items)
{
    Text *text = text_start(t, statement->kind == STATEMENT_ALLOCATE ? "ALLOCATE" : "DEALLOCATE");
    text->has_effects = true;
    say(text, "%s(", text->name);
    if (statement->spec)
        say_type(text, statement->spec->type);
    FOR_EACH (Node, item, items) {
        say(text, "%s", item_index ? ", " : "");
        say_allocated(text, item);
    }
    FOR_EACH (Node, option, statement->values) {
        bool is_model = g_str_equal(option->text, "source") || g_str_equal(option->text, "mold");
        say(text, ", %s=", option->text);
        (is_model ? say_value : say_target)(text, option->a);
    }
    say(text, ")");
    emit_text(text, NULL);
}

static bool translate_text_allocation(Translator *t, const Statement *statement)
{
    List *own = list_new();
    Statement rest = *statement;
    rest.items = list_new();
    FOR_EACH (Node, item, statement->items) {
        bool is_own =
            statement->kind == STATEMENT_ALLOCATE ? only_text_allocates(item) : item->kind == NODE_FOREIGN;
        list_add(is_own ? own : rest.items, item);
    }
    if (!own->len)
        return false;
    emit_allocation_text(t, statement, own);
    if (rest.items->len)
        translate_data_statement(t, &rest);
    return true;
}

bool translate_text_statement(Translator *t, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_IO:
        translate_io(t, statement);
        return true;
    case STATEMENT_STOP:
        translate_stop(t, statement);
        return true;
    case STATEMENT_CALL:
        return translate_c_f_pointer(t, statement->a) || translate_message(t, statement->a) ||
               translate_text_call(t, statement->a);
    case STATEMENT_POINT:
        return translate_keeping(t, statement);
    case STATEMENT_ASSIGN:
        return translate_text_assignment(t, statement->a, statement->b);
    case STATEMENT_ALLOCATE:
    case STATEMENT_DEALLOCATE:
        return translate_text_allocation(t, statement);
    default:
        return false;
    }
}
