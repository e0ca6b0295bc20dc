/* Spells expressions as verbatim text.
 *
 * Only what needs text is spelt: any other part is translated as usual, and becomes an argument. The
 * exception is a part that depends on something that the text itself changes, such as the counter of an
 * implied DO.
 */
#include "front/fortran/translate/text.h"

#include <string.h>

const char *in_capitals(const char *word)
{
    return arena_adopt(g_ascii_strup(word, -1), g_free);
}

bool is_text_type(const DataType *type)
{
    return type && (type->class == DATA_CHARACTER || type->class == DATA_FOREIGN);
}

bool node_has(const Node *node, bool (*test)(const Node *node, const void *context), const void *context)
{
    if (!node)
        return false;
    FOR_EACH (Node, item, node->items)
        if (node_has(item, test, context))
            return true;
    /* A call's `b` repeats one of its arguments. */
    return test(node, context) || node_has(node->a, test, context) ||
           (node->kind != NODE_CALL && node_has(node->b, test, context)) || node_has(node->c, test, context);
}

static const Counter *counter_for(const Text *text, const Symbol *variable)
{
    FOR_EACH_REVERSED (Counter, counter, text->counters)
        if (counter->control->d->symbol == variable)
            return counter;
    FOR_EACH_REVERSED (Counter, counter, text->finished)
        if (counter->control->d->symbol == variable)
            return counter;
    return NULL;
}

static bool is_changed(const Node *node, const void *context)
{
    const Text *text = context;
    return node->kind == NODE_VARIABLE &&
           (list_has(text->changed, node->symbol) || counter_for(text, node->symbol));
}

bool depends_on_text(const Text *text, const Node *node)
{
    return (text->changed->len || text->counters->len || text->finished->len) &&
           node_has(node, is_changed, text);
}

bool is_writable(const Node *node)
{
    const Symbol *base = node_is_designator(node) ? designator_base(node) : NULL;
    return base && base->kind == SYMBOL_VARIABLE &&
           (base->intent != INTENT_IN || designator_last(node)->is_pointer);
}

/* ---- Constants ---- */

static void say_bytes(Text *text, const char *bytes, size_t length)
{
    bool is_open = false;
    for (size_t i = 0; i < length; i++) {
        char c = bytes[i];
        if (g_ascii_iscntrl(c))
            say(text, "%s%sACHAR(%d)", is_open ? "'" : "", i ? "//" : "", c);
        else
            say(text, "%s%.*s%c", is_open ? "" : i ? "//'" : "'", c == '\'' || c == '{', &c, c);
        is_open = !g_ascii_iscntrl(c);
    }
    say(text, "%s", is_open ? "'" : length ? "" : "''");
}

void say_string(Text *text, const char *value)
{
    say_bytes(text, value, strlen(value));
}

const char *number_type_spelling(const DataType *type)
{
    static const char *const names[] = {[DATA_INTEGER] = "INTEGER",
                                        [DATA_REAL] = "REAL",
                                        [DATA_COMPLEX] = "COMPLEX",
                                        [DATA_LOGICAL] = "LOGICAL"};
    bool is_number = type->class >= DATA_INTEGER && type->class <= DATA_LOGICAL;
    return is_number ? arena_format("%s(%d)", names[type->class], type->kind) : NULL;
}

void say_type(Text *text, const DataType *type)
{
    if (number_type_spelling(type)) {
        say(text, "%s :: ", number_type_spelling(type));
    } else if (type->class == DATA_CHARACTER && type->length_node && type->length < 0) {
        say(text, "CHARACTER(len=");
        say_value(text, type->length_node);
        say(text, "%s) :: ", type->kind > 1 ? arena_format(", kind=%d", type->kind) : "");
    } else if (type->class == DATA_CHARACTER && type->length >= LENGTH_ASSUMED) {
        say(text, "%s :: ", element_type(text->t, type)->spelling);
    } else {
        refuse(text->t, text->t->at.span, "give the type by a value of it, as with SOURCE= or MOLD=",
               "naming this type is not supported in this statement");
    }
}

/* ---- Designators ---- */

/* Nothing says where an assumed-size array ends, so this is as far as a default integer counts. */
static Expr *whole_assumed_size(const Storage *storage)
{
    List *extents = list_new(), *lowers = list_new();
    Expr *room = expr_integer(&type_int, G_MAXINT / 2);
    for (int i = 0; i < storage->rank; i++) {
        list_add(lowers, expr_copy(storage->lower[i]));
        list_add(extents, i + 1 < storage->rank ? expr_copy(storage->extent[i]) : room);
        if (i + 1 < storage->rank)
            room = expr_binary(OP_DIV, room,
                               expr_op(OP_IMAX, &type_int,
                                       expr_convert(&type_int, expr_copy(storage->extent[i])),
                                       expr_integer(&type_int, 1), NULL));
    }
    Expr *first = storage->first ? expr_copy(storage->first) : expr_integer(&type_int, 0);
    return expr_rebound(expr_view(expr_address(expr_element(expr_copy(storage->place), first)), extents),
                        lowers);
}

/* A pointer to a designator where it is, with its own bounds. */
static Expr *pointer_to(Translator *t, const Node *node)
{
    if (node->rank == 0)
        return node->type->is_polymorphic ? translate_reference(t, node)
                                          : expr_address(translate_place(t, node));
    if (node->kind == NODE_VARIABLE && node->symbol->shape == SHAPE_ASSUMED_SIZE)
        return whole_assumed_size(storage_of(t, node->symbol));
    return translate_target(
        t, node, type_described(element_type(t, node->type), node->rank, node->type->is_polymorphic));
}

static void say_range(Text *text, const Node *first, const Node *last, const Node *stride)
{
    say_value(text, first);
    say(text, ":");
    say_value(text, last);
    say(text, "%s", stride ? ":" : "");
    say_value(text, stride);
}

static void say_items(Text *text, const List *items, ItemSayer *say_item)
{
    FOR_EACH (Node, item, items) {
        say(text, "%s", item_index ? ", " : "");
        say_item(text, item);
    }
}

static void say_designator(Text *text, const Node *node, bool is_written, bool is_subscripted)
{
    const Counter *counter = node->kind == NODE_VARIABLE ? counter_for(text, node->symbol) : NULL;
    if (counter) {
        say(text, "%s", text_output(text, expr_address(expr_var(counter->var))));
    } else if (!node_is_designator(node) && !depends_on_text(text, node) && node->kind != NODE_SUBSTRING) {
        say_value(text, node);
    } else if (node->kind == NODE_VARIABLE ||
               (node->kind != NODE_SUBSTRING && node->kind != NODE_PART && !depends_on_text(text, node))) {
        Expr *pointer = node->rank == 0 || is_subscripted || node->kind == NODE_VARIABLE
                            ? pointer_to(text->t, node)
                            : pass_described(text->t, node, is_written ? INTENT_INOUT : INTENT_IN, false);
        say(text, "%s", is_written ? text_output(text, pointer) : text_input(text, pointer));
    } else if (node->kind == NODE_COMPONENT || node->kind == NODE_PART) {
        say_designator(text, node->a, is_written, false);
        say(text, "%%%s", node->kind == NODE_COMPONENT ? node->symbol->name : node->integer ? "im" : "re");
    } else if (node->kind == NODE_SUBSCRIPT) {
        say_designator(text, node->a, is_written, true);
        say(text, "(");
        say_items(text, node->items, say_value);
        say(text, ")");
    } else {
        say_designator(text, node->a, is_written, node->a->rank > 0);
        bool is_name = node->a->rank > 0 && g_str_has_suffix(text->text->str, "}");
        for (int i = 0; is_name && i < node->a->rank; i++)
            say(text, "%s:%s", i ? ", " : "(", i + 1 == node->a->rank ? ")" : "");
        say(text, "(");
        say_range(text, node->b, node->c, NULL);
        say(text, ")");
    }
}

void say_target(Text *text, const Node *node)
{
    if (node->kind == NODE_FOREIGN)
        say_foreign(text, node);
    else
        say_designator(text, node, true, false);
}

/* ---- Implied DOs ---- */

void say_implied(Text *text, const Node *implied, ItemSayer *say_item)
{
    const Node *control = implied->a;
    Counter *counter = NEW(Counter, control, var_new("item", element_type(text->t, control->d->type)));
    emit_declare(&text->t->at, counter->var);
    list_add(text->counters, counter);
    say(text, "(");
    say_items(text, implied->items, say_item);
    say(text, ", ");
    say_value(text, control->d);
    list_truncate(text->counters, list_length(text->counters) - 1);
    say(text, " = ");
    say_value(text, control->a);
    say(text, ", ");
    say_value(text, control->b);
    say(text, "%s", control->c ? ", " : "");
    say_value(text, control->c);
    say(text, ")");
    list_add(text->finished, counter);
}

static Node *node_like(const Node *model, NodeKind kind, int rank)
{
    return NEW(Node, kind, rank, model->span, .type = model->type);
}

/* Text cannot name a procedure, so a call inside an implied DO is made beforehand, for every trip. */
static void say_tabulated(Text *text, const Node *call)
{
    const Counter *counter = NULL;
    Node *implied = node_like(call, NODE_IMPLIED, 1), *table = node_like(call, NODE_ARRAY, 1);
    Text others = *text;
    FOR_EACH (Counter, candidate, text->counters) {
        others.counters = list_copy(text->counters);
        list_remove(others.counters, candidate);
        if (!depends_on_text(&others, call) && !depends_on_text(&others, candidate->control))
            counter = candidate;
    }
    if (!counter || call->rank > 0 || call->kind != NODE_CALL) {
        refuse(text->t, call->span, "assign it to a variable or an array first",
               "this item depends on the list that it stands in, in a way that is not supported");
        return;
    }
    implied->items = list_of((Node *)call);
    implied->a = (Node *)counter->control;
    table->items = list_of(implied);
    if (is_text_type(call->type)) {
        refuse(text->t, call->span, "assign the strings to an array first",
               "a character function inside an implied DO is not supported");
        return;
    }
    say(text, "%s((", text_input(text, pass_described(text->t, table, INTENT_IN, false)));
    say_value(text, counter->control->d);
    say(text, " - (");
    say_value(text, counter->control->a);
    say(text, "))%s", counter->control->c ? "/(" : "");
    say_value(text, counter->control->c);
    say(text, "%s + 1)", counter->control->c ? ")" : "");
}

/* ---- Expressions ---- */

void say_intrinsic(Text *text, const Node *call, ItemSayer *say_argument)
{
    static const char *const conversions[] = {"real",    "int",  "nint",  "cmplx",
                                              "logical", "aint", "anint", NULL};
    const char *name = in_capitals(call->text);
    if (g_str_equal(text->name, "text"))
        text->name = name;
    if (g_str_equal(call->text, "loc"))
        check_address_taken(text, list_at(call->items, 0));
    say(text, "%s(", name);
    bool lacks_kind = g_strv_contains(conversions, call->text);
    int count = 0;
    FOR_EACH (Node, item, call->items) {
        if (item->kind == NODE_ABSENT)
            continue;
        const char *keyword = intrinsic_keyword(call->text, item_index);
        lacks_kind &= g_strcmp0(keyword, "kind") != 0;
        say(text, "%s", count ? ", " : "");
        if (count++ < item_index)
            say(text, "%s=", keyword);
        say_argument(text, item);
    }
    say(text, "%s)", lacks_kind ? arena_format(", kind=%d", call->type->kind) : "");
}

static void say_constructor(Text *text, const Node *node)
{
    say(text, "[");
    if (node->spec)
        say_type(text, node->type);
    /* The counters of a constructor are its own. */
    int finished = list_length(text->finished);
    say_items(text, node->items, say_value);
    list_truncate(text->finished, finished);
    say(text, "]");
}

/* The tree keeps the source's brackets, but the source may have gfortran's `a * -b`. */
static void say_operand(Text *text, const Node *node)
{
    bool is_signed = node->kind == NODE_UNARY;
    say(text, "%s", is_signed ? "(" : "");
    say_value(text, node);
    say(text, "%s", is_signed ? ")" : "");
}

void say_root(Text *text, const Node *node)
{
    switch (node->kind) {
    case NODE_STRING:
        say(text, "%s", node->type && node->type->kind > 1 ? arena_format("%d_", node->type->kind) : "");
        say_bytes(text, node->text, node->type ? (size_t)node->type->length : strlen(node->text));
        break;
    case NODE_UNARY:
        say(text, "%s", in_capitals(node->text));
        say_operand(text, node->a);
        break;
    case NODE_BINARY:
        say_operand(text, node->a);
        say(text, strchr("*/", node->text[0]) && node->text[1] != '=' ? "%s" : " %s ",
            in_capitals(node->text));
        say_operand(text, node->b);
        break;
    case NODE_PARENTHESES:
        say(text, "(");
        say_value(text, node->a);
        say(text, ")");
        break;
    case NODE_INTRINSIC:
        say_intrinsic(text, node, say_value);
        break;
    case NODE_ARRAY:
        say_constructor(text, node);
        break;
    case NODE_FOREIGN:
        say_foreign(text, node);
        break;
    case NODE_VARIABLE:
    case NODE_SUBSCRIPT:
    case NODE_SUBSTRING:
    case NODE_COMPONENT:
    case NODE_PART:
        say_designator(text, node, false, false);
        break;
    default:
        say_tabulated(text, node);
    }
}

static Expr *argument_for(Translator *t, const Node *node)
{
    if (node->kind == NODE_PROCEDURE)
        return procedure_address(t, node);
    if (node->rank > 0)
        return node->kind == NODE_VARIABLE ? pointer_to(t, node) : pass_described(t, node, INTENT_IN, false);
    if (node->type->class == DATA_DERIVED)
        return translate_reference(t, node);
    Expr *value = translate_scalar(t, node);
    return is_text_type(node->type) ? expr_address(value) : expr_convert(element_type(t, node->type), value);
}

void say_value(Text *text, const Node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_STAR)
        say(text, "*");
    else if (node->kind == NODE_RANGE)
        say_range(text, node->a, node->b, node->c);
    else if (node->kind == NODE_IMPLIED)
        say_implied(text, node, say_value);
    else if (node->kind == NODE_BOZ)
        say(text, "Z'%llX'", (unsigned long long)node->integer);
    else if (node->kind == NODE_INTEGER && node->integer >= 0 &&
             node->type->kind == text->t->meaning->kinds.integer && node->integer > INT_MIN)
        say(text, "%lld", node->integer);
    else if (needs_text(node) || depends_on_text(text, node))
        say_root(text, node);
    else
        say(text, "%s", text_input(text, argument_for(text->t, node)));
}
