/* Calls of verbatim text, and the expressions that only text can evaluate. */
#include "front/fortran/translate/text.h"

#include <string.h>

/* ---- The call ---- */

Text *text_start(Translator *t, const char *name)
{
    return NEW(Text, t, name, text_new(), list_new(), list_new(), list_new(), .changed = list_new(),
               .counters = list_new(), .finished = list_new(), .deliveries = list_new());
}

void say(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text->text, format, arguments);
    va_end(arguments);
}

const char *text_take(Text *text)
{
    const char *taken = arena_copy(text->text->str, text->text->len + 1);
    g_string_truncate(text->text, 0);
    return taken;
}

static int add_argument(Text *text, Expr *argument, const Type *type)
{
    Var *parameter = var_new("argument", type_unqualified(type));
    parameter->kind = VAR_PARAMETER;
    list_add(text->parameters, parameter);
    list_add(text->arguments, argument);
    return list_length(text->arguments) - 1;
}

const char *text_input(Text *text, Expr *value_or_pointer)
{
    const Type *type = value_or_pointer->type;
    if (type_is_data_pointer(type))
        type = type_with_element(type, type_qualified(type->element, QUALIFIER_CONST));
    return arena_format("{%d}", add_argument(text, value_or_pointer, type));
}

const char *text_output(Text *text, Expr *pointer)
{
    return arena_format("{%d}", add_argument(text, pointer, pointer->type));
}

const char *text_holder(Text *text, Expr *holder)
{
    Expr *address = expr_address(holder);
    return arena_format("{&%d}", add_argument(text, address, address->type));
}

void text_only_writes(Text *text)
{
    ((Var *)list_last(text->parameters))->intent = INTENT_OUT;
}

Stmt *emit_text(Text *text, Expr *result)
{
    Translator *t = text->t;
    Function *callee =
        NEW(Function, .name = text->name, .result = result ? type_unqualified(result->type) : &type_void,
            .parameters = list_copy(text->parameters), .span = t->at.span, .is_library = !text->shares_state,
            .is_stateless = !text->has_effects && !text->shares_state,
            .verbatim = NEW(Verbatim, text_take(text), text->imports, text->subroutine,
                            text->transfer && text->transfer->unit ? text->transfer : NULL));
    Stmt *call = emit_call(&t->at, result, callee, NULL);
    FOR_EACH (Expr, argument, text->arguments)
        list_add(call->arguments, expr_copy(argument));
    return call;
}

Expr *text_value(Text *text, const Type *type)
{
    Var *value = var_new(type->kind == TYPE_BOOL ? "holds" : "value", type_unqualified(type));
    emit_declare(&text->t->at, value);
    emit_text(text, expr_var(value));
    return expr_var(value);
}

/* ---- Expressions ---- */

static bool has_text_type(const Node *node)
{
    return node && is_text_type(node->type);
}

/* These ask about an array or a pointer, whatever it holds. */
static bool is_inquiry(const Node *intrinsic)
{
    static const char *const names[] = {"allocated", "associated", "is_contiguous", "lbound", "null",
                                        "present",   "shape",      "size",          "ubound", NULL};
    return g_strv_contains(names, intrinsic->text);
}

bool needs_text(const Node *node)
{
    switch (node->kind) {
    case NODE_STRING:
    case NODE_SUBSTRING:
    case NODE_FOREIGN:
        return true;
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_PARENTHESES:
        return has_text_type(node->a) || has_text_type(node->b);
    case NODE_INTRINSIC:
        if (is_inquiry(node) || g_str_equal(node->text, "c_loc"))
            return false;
        FOR_EACH (Node, item, node->items)
            if (has_text_type(item))
                return true;
        return has_text_type(node);
    case NODE_ARRAY:
        return has_text_type(node);
    default:
        return false;
    }
}

static const DataType *with_length(const DataType *type, long length)
{
    DataType *copy = arena_copy(type, sizeof *type);
    copy->length = length;
    copy->length_node = NULL;
    return copy;
}

/* An array of strings takes its length and its shape from the assignment. */
static Storage *assign_strings(Text *text, const char *value, const DataType *type, int rank)
{
    Translator *t = text->t;
    type = with_length(type, LENGTH_DEFERRED);
    const Type *pointer = type_contiguous(type_described(element_type(t, type), rank, false));
    Var *owner = var_new("strings", type_qualified(pointer, QUALIFIER_OWNER));
    emit_declare(&t->at, owner);
    emit_assign(&t->at, expr_var(owner), expr_zero(pointer));
    say(text, "%s = %s", text_holder(text, expr_var(owner)), value);
    emit_text(text, NULL);
    emit_deallocate(&(Builder){t->cleanup, t->at.span}, expr_var(owner));
    return NEW(Storage, type, rank, .pointer = expr_var(owner));
}

static Storage *assign_array(Text *text, const char *value, const DataType *type, int rank)
{
    if (type->class == DATA_CHARACTER && type->length < 0)
        return assign_strings(text, value, type, rank);
    List *extents = list_new(), *copies = list_new();
    for (int i = 0; i < rank; i++) {
        say(text, "SIZE(%s, %d)", value, i + 1);
        list_add(extents, text_value(text, &type_int));
        list_add(copies, expr_copy(list_last(extents)));
    }
    Storage *result = new_temporary(text->t, "values", type, extents);
    Expr *first = expr_address(expr_element(expr_copy(result->place), expr_integer(&type_int, 0)));
    say(text, "%s = %s", text_output(text, expr_view(first, copies)), value);
    emit_text(text, NULL);
    return result;
}

static bool is_transfer(const Node *node, const void *unused G_GNUC_UNUSED)
{
    return node->kind == NODE_INTRINSIC && g_str_equal(node->text, "transfer");
}

Storage *translate_text(Translator *t, const Node *node, const DataType *type)
{
    type = type ? type : node->type;
    Text *text = text_start(t, "text");
    say_root(text, node);
    if (!type || type->class == DATA_NONE || (type->class == DATA_FOREIGN && !type->spelling)) {
        refuse(t, node->span, "add the file that defines the module, or assign the value to a variable first",
               "the type of '%s' is not known, because its module has no source", text->name);
        type = NEW(DataType, DATA_INTEGER, t->meaning->kinds.integer);
    }
    if (node->rank > 0)
        return assign_array(text, text_take(text), type, node->rank);
    bool is_number = !is_text_type(type) && type->class != DATA_DERIVED;
    /* The analysis follows a real's bits into memory, but not into an integer result. */
    if (is_number && !node_has(node, is_transfer, NULL))
        return NEW(Storage, type, .place = text_value(text, element_type(t, type)));
    if (type->class == DATA_CHARACTER && type->length < 0)
        type = with_length(type, LENGTH_COMPUTED);
    Storage *result = new_temporary(t, is_number ? "bits" : "text", type, NULL);
    const char *value = text_take(text);
    say(text, "%s = %s", text_output(text, expr_address(expr_copy(result->place))), value);
    emit_text(text, NULL);
    return result;
}

/* The string may be a constant of some caller's, which must not be written even with its own value. */
static void copy_substring_back(Translator *t, const Node *substring, const Expr *copy)
{
    Text *text = text_start(t, "text");
    say_target(text, substring);
    const char *target = text_take(text), *source = text_input(text, expr_address(expr_copy(copy)));
    say(text, "IF (%s /= %s) %s = %s", target, source, target, source);
    FOR_EACH (Expr, argument, text->arguments)
        if (!type_is_pointer(argument->type))
            text->arguments->pdata[argument_index] = emit_snapshot(&t->at, "position", argument);
    Block *block = t->at.block;
    t->at.block = t->cleanup;
    emit_text(text, NULL);
    t->at.block = block;
}

Expr *pass_text(Translator *t, const Node *actual, Intent intent)
{
    if (actual->kind == NODE_STRING && actual->type->length == (long)strlen(actual->text)) {
        Expr *literal = expr_string(actual->text);
        literal->type = type_described(element_type(t, actual->type), 0, false);
        return literal;
    }
    if (!needs_text(actual))
        return expr_address(translate_scalar(t, actual));
    const Storage *copy = translate_text(t, actual, NULL);
    if (actual->kind == NODE_SUBSTRING && intent != INTENT_IN && is_writable(actual))
        copy_substring_back(t, actual, copy->place);
    return expr_address(expr_copy(copy->place));
}

void emit_text_copy(Translator *t, Expr *to, Expr *from)
{
    Text *text = text_start(t, "text");
    const char *target = text_output(text, expr_address(to));
    say(text, "%s = %s", target, text_input(text, expr_address(from)));
    emit_text(text, NULL);
}

void check_string_dummies(Translator *t, const Symbol *procedure)
{
    FOR_EACH (Symbol, dummy, procedure ? procedure->dummies : NULL)
        if ((dummy->is_allocatable || dummy->is_pointer) && dummy->type->class == DATA_CHARACTER &&
            dummy->type->length == LENGTH_ASSUMED)
            refuse(t, dummy->span, "declare it with CHARACTER(len=:)",
                   "'%s' is an ALLOCATABLE or POINTER string of an assumed length", dummy->name);
}

void emit_text_length(Translator *t, const Symbol *variable)
{
    if (variable->rank > 0) {
        refuse(t, variable->span, "give it a constant length, or make it ALLOCATABLE",
               "'%s' is an array of strings with a computed length", variable->name);
        return;
    }
    Text *text = text_start(t, "text");
    say(text, "%s = REPEAT(' ', ",
        text_output(text, expr_address(expr_copy(storage_of(t, variable)->place))));
    Expr *length = translate_integer(t, variable->type->length_node);
    Expr *zero = expr_zero(type_unqualified(length->type));
    say(text, "%s)", text_input(text, expr_op(OP_IMAX, zero->type, length, zero, NULL)));
    emit_text(text, NULL);
}

Expr *translate_text_case(Translator *t, const Node *selector, const Statement *branch)
{
    Text *text = text_start(t, "text");
    say_value(text, selector);
    const char *value = text_take(text);
    FOR_EACH (Node, item, branch->items) {
        bool is_range = item->kind == NODE_RANGE;
        const Node *first = is_range ? item->a : item, *last = is_range ? item->b : NULL;
        say(text, "%s", item_index ? " .OR. " : "");
        if (first) {
            say(text, "%s %s ", value, is_range ? ">=" : "==");
            say_value(text, first);
        }
        if (last) {
            say(text, "%s%s <= ", first ? " .AND. " : "", value);
            say_value(text, last);
        }
    }
    return text_value(text, element_type(t, NEW(DataType, DATA_LOGICAL, t->meaning->kinds.integer, true)));
}
